// Playing again, with sides swapped.
#include "service/game/rulings.h"

namespace tictactoe::service {
namespace {

absl::Status CheckRematch(const Game& game, absl::Time now) {
  if (!game.settings().allow.rematch) return rulings::NotAllowed("rematch");
  if (game.state() != GameState::kFinished) {
    return Refuse(Reason::kGameNotOver, "The game is not over. Ask for a rematch when it is.");
  }
  if (game.HasOpenSeat() && !game.setup().origin) {
    return Refuse(Reason::kGameNotStarted,
                  "This game never had both its players, so it has no rematch. Create a new game.");
  }
  if (game.rematch_deadline() == absl::InfiniteFuture()) return PlayerNotFound();
  if (now >= game.rematch_deadline()) {
    return Refuse(Reason::kTooLate,
                  "A rematch can be made for an hour after the end. Create a new game.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Game> DecideRematch(const Game& game, const Verifier& token,
                                   const GameId& rematch_id, absl::Time now) {
  const std::optional<Mark> asker = SeatOfToken(game, token);
  if (!asker) return NotASeatToken();
  RETURN_IF_ERROR(CheckRematch(game, now));

  // A rematch that never began is asked for again as it was.
  const bool swaps = !game.HasOpenSeat();
  const Origin before = game.setup().origin.value_or(Origin{game.id(), /*swapped=*/false});
  Setup setup = {.id = rematch_id,
                 .settings = game.settings(),
                 .owner = game.setup().owner,
                 .origin = Origin{before.first_id, before.swapped != swaps}};
  for (const Mark mark : kMarks) {
    const size_t place = Index(swaps ? Opponent(mark) : mark);
    setup.settings.seats[place] = {.name = game.name(mark),
                                   .open = mark != *asker && !game.IsBot(mark),
                                   .bot_level = game.seat(mark).bot_level};
    // A seat with no name of its own goes by its letter, which has changed.
    std::string& name = setup.settings.seats[place].name;
    if (name == Settings().seats[Index(mark)].name) name = Settings().seats[place].name;
    if (const Verifier* seated = game.token(mark)) setup.seat_secrets[place] = *seated;
  }
  return Game(std::make_shared<Setup>(std::move(setup)), std::max(now, game.update_time()));
}

Decision rulings::Rule(const Game& game, const JoinRematch& command, absl::Time now) {
  const std::optional<Mark> mark = SeatOfToken(game, command.token);
  if (!mark) return {NotASeatToken()};
  if (!game.IsOpen(*mark)) return {};
  if (Decision decision = RequireUnfinished(game, now); !decision.answer.ok()) return decision;
  return Append(game, {now, Event::kJoined, *mark}, {.token = command.token});
}

}  // namespace tictactoe::service
