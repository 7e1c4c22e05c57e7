#include "service/game/decide.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "service/game/rulings.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::service {
namespace rulings {
namespace {

bool AlreadyPlayed(const Game& game, Mark mark, Move move, int move_number) {
  if (move_number >= game.next_move_number()) return false;
  int number = game.MoveNumberAt(1);
  for (const Event& event : game.events()) {
    if (event.kind == Event::kMoved && number == move_number) {
      return event.mark == mark && event.move == move;
    }
    number = MoveNumberAfter(event, number);
  }
  return false;
}

Reason ReasonFor(Illegal why) {
  if (why == Illegal::kBoardClosed) return Reason::kBoardClosed;
  if (why == Illegal::kWrongBoard) return Reason::kWrongBoard;
  return Reason::kCellTaken;
}

}  // namespace

Decision Rule(const Game& game, const MakeMove& command, absl::Time now) {
  const Position& position = game.position();
  const auto* token = std::get_if<Verifier>(&command.mover);
  const std::optional<Mark> mark =
      token ? SeatOfToken(game, *token) : std::get<Mark>(command.mover);
  if (!mark) return {NotASeatToken()};
  if (!position.InRange(command.board, command.cell)) {
    return {Refuse(Reason::kMoveOutOfRange, Explain(Illegal::kOutOfRange, position, {}))};
  }
  const Move move = MoveAt(command.board, command.cell);
  if (AlreadyPlayed(game, *mark, move, command.move_number)) return {};
  if (Decision decision = RequirePlay(game, now); !decision.answer.ok()) return decision;
  if (command.move_number != 0 && command.move_number != game.next_move_number()) {
    return {StaleMoveNumber(game, command.move_number)};
  }
  if (*mark != position.turn()) {
    return {Refuse(Reason::kNotYourTurn, absl::StrFormat("It is %c's turn. Wait for that move.",
                                                         Letter(position.turn())))};
  }
  if (const std::optional<Illegal> why = position.Check(move)) {
    const absl::Status refusal = Refuse(ReasonFor(*why), Explain(*why, position, move));
    return {WithFact(refusal, "required_board", position.required_board())};
  }
  return Append(game, {now, Event::kMoved, *mark, move});
}

Decision Rule(const Game& game, const Join& command, absl::Time now) {
  const std::optional<Mark> mark = SeatOfInvitation(game, command.invitation);
  if (!mark) {
    return {Refuse(Reason::kBadToken,
                   "invitation is not one of this game's. Ask its creator for it again.")};
  }
  const Verifier& token = command.guest.token;
  if (SeatOfToken(game, token) == mark) return {};
  if (!game.IsOpen(*mark)) {
    return {Refuse(Reason::kSeatTaken,
                   "Someone has already taken this seat. You can still watch the game.")};
  }
  if (Decision decision = RequireUnfinished(game, now); !decision.answer.ok()) return decision;
  if (game.settings().rated && !token.is_a_players()) {
    return {InvalidField("player_token", "This game is rated, so only a player can join it.")};
  }
  if (token.is_a_players() && SeatOfToken(game, token))
    return {OnePlayerInBothSeats("player_token")};
  if (SeatOfToken(game, token) || SeatOfInvitation(game, token) ||
      command.token_as_owner == game.setup().owner) {
    return {InvalidField("seat_token",
                         "It is another of this game's secrets. Choose a new random one.")};
  }
  const Guest guest = {game.seat(*mark).keep_name ? "" : command.guest.name, token};
  return Append(game, {now, Event::kJoined, *mark}, guest);
}

absl::Status NotAllowed(absl::string_view name) {
  return Refuse(Reason::kNotAllowed,
                absl::StrFormat("This game was created without allow.%s. Turn that on when you "
                                "create the next one.",
                                name));
}

absl::Status StaleMoveNumber(const Game& game, int move_number) {
  const absl::Status refusal =
      Refuse(Reason::kStaleMoveNumber,
             absl::StrFormat("The next move is number %d, not %d. Get the game and choose again.",
                             game.next_move_number(), move_number));
  return WithFact(refusal, "next_move_number", game.next_move_number());
}

}  // namespace rulings

Decision Decide(const Game& game, const Command& command, absl::Time now,
                std::span<const Outage> outages) {
  // Time lost to an outage comes back before anything else is judged.
  for (const Outage& outage : outages) {
    const absl::Duration lost = game.clocks().TimeLostTo(outage, game.deadline());
    if (lost == absl::ZeroDuration() || !game.forgives_outages()) continue;
    const Event event = {.time = std::max(outage.ended, game.update_time()),
                         .kind = Event::kTimeAdded,
                         .mark = game.awaited(),
                         .time_added = lost};
    return {.next = game.After(event), .judge_again = true};
  }

  // The wall clock can step back, and another replica's can be ahead.
  now = std::max(now, game.update_time());
  return std::visit([&](const auto& one) { return rulings::Rule(game, one, now); }, command);
}

Allow May(const Game& game, Mark mark) {
  if (game.token(mark) == nullptr) return {};
  const bool finished = game.state() == GameState::kFinished;
  return {.draw = rulings::MayOffer(game, mark, OfferKind::kDraw),
          .takeback = rulings::MayOffer(game, mark, OfferKind::kTakeback),
          .rematch = game.rematch_deadline() != absl::InfiniteFuture(),
          .abort = game.settings().allow.abort && !finished && !rulings::BothHaveMoved(game),
          .claim = rulings::MayClaim(game, mark)};
}

std::optional<Mark> SeatOfToken(const Game& game, const Verifier& token) {
  for (const Mark mark : kMarks) {
    const Verifier* seated = game.token(mark);
    if (seated != nullptr && *seated == token) return mark;
  }
  return std::nullopt;
}

std::optional<Mark> SeatOfInvitation(const Game& game, const Verifier& invitation) {
  if (game.setup().origin) return std::nullopt;
  for (const Mark mark : kMarks) {
    if (game.seat(mark).open && game.setup().seat_secrets[Index(mark)] == invitation) return mark;
  }
  return std::nullopt;
}

}  // namespace tictactoe::service
