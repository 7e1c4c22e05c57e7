#include "service/play/game_maker.h"

namespace tictactoe::service {
namespace {

// A player's name may have changed since the first request.
bool IsRepeat(Settings asked, const SeatedPlayers& players, const Game& first) {
  for (const Mark mark : kMarks) {
    if (players[Index(mark)] != first.setup().seat_secrets[Index(mark)].player()) return false;
    const Verifier* seated = first.token(mark);
    if (seated != nullptr && seated->is_a_players())
      asked.seats[Index(mark)].name = first.seat(mark).name;
  }
  return IsRepeatOf(asked, first.settings());
}

}  // namespace

Task<absl::StatusOr<GamePtr>> GameMaker::Create(const Call& call, const Settings& settings,
                                                const Owner& owner, const std::string& request_id,
                                                SeatedPlayers players) {
  const auto find_first = [&](SqlConnection& sql) {
    return FindRequest(sql, owner.key(), request_id, parts_.store.retention());
  };
  for (Backoff backoff = parts_.recorder.NewBackoff(call);;) {
    std::optional<Game> game = NewGame(call, settings, owner, request_id, players);
    CO_RETURN_IF_ERROR(co_await parts_.roster.GiveRatings(call, *game));
    const Change change = parts_.recorder.NewChange(call, nullptr, std::move(game));
    const absl::StatusOr<GamePtr> made = co_await Add(call, change);
    if (made.value_or(nullptr)) co_return made;

    // A repeat is answered even by a server that has no room for a new game.
    const bool refused_for_room = absl::IsResourceExhausted(made.status());
    if (!made.ok() && (!refused_for_room || request_id.empty())) co_return made;
    CO_ASSIGN_OR_RETURN(const GamePtr first, co_await parts_.store.reads.Query(call, find_first));
    if (first && IsRepeat(settings, players, *first)) co_return first;
    if (first) {
      co_return Refuse(Reason::kRequestIdReused,
                       "This request_id made a game with other settings. Use a new one.");
    }
    if (refused_for_room) co_return made;
    // The game that held the request id has just been removed.
    CO_RETURN_IF_ERROR(co_await backoff.Pause());
  }
}

Task<absl::StatusOr<GamePtr>> GameMaker::Rematch(const Call& call, const GameId& id,
                                                 const std::string& token) {
  const GameId rematch_id = RematchIdOf(id);
  const Command join = JoinRematch();
  for (Backoff backoff = parts_.recorder.NewBackoff(call);;) {
    absl::StatusOr<GamePtr> joined = co_await parts_.referee.Run(call, rematch_id, join, token);
    if (!absl::IsNotFound(joined.status())) co_return joined;

    CO_ASSIGN_OR_RETURN(const GamePtr game, co_await parts_.store.reads.Load(call, id));
    // A fast clock would wrongly refuse this rematch. PostgreSQL checks our clock on every write,
    // so write before refusing.
    if (call.arrival >= game->rematch_deadline()) {
      CO_RETURN_IF_ERROR(co_await parts_.outages.CheckInThrough(call, game->rematch_deadline()));
    }
    CO_ASSIGN_OR_RETURN(const Verifier asker, co_await parts_.roster.Recognize(call, *game, token));
    CO_ASSIGN_OR_RETURN(std::optional<Game> rematch,
                        DecideRematch(*game, asker, rematch_id, call.arrival));
    CO_RETURN_IF_ERROR(co_await parts_.roster.GiveRatings(call, *rematch));
    Change change = parts_.recorder.NewChange(call, nullptr, std::move(rematch));
    // The game must still be there, or the rematch would bring back names that an admin has
    // deleted.
    change.riders.conditions.push_back(GameStillExists(id));
    const absl::StatusOr<GamePtr> made = co_await Add(call, change);
    if (!made.ok() || *made) co_return made;

    // Either the other seat has just made it, or it was made and removed.
    CO_ASSIGN_OR_RETURN(const auto removed,
                        co_await parts_.store.reads.LoadRemoved(call, rematch_id));
    if (removed) {
      co_return Refuse(Reason::kTooLate, "The rematch has been removed. Create a new game.");
    }
    CO_RETURN_IF_ERROR(co_await backoff.Pause());
  }
}

Task<absl::StatusOr<GamePtr>> GameMaker::Arrange(const Call& call, const Arrangement& arrangement) {
  Setup setup = {arrangement.id, arrangement.settings, OwnerOfVenue(arrangement.venue)};
  for (const Mark mark : kMarks) {
    const std::optional<PlayerId>& player = arrangement.players[Index(mark)];
    if (player) setup.seat_secrets[Index(mark)] = Verifier::OfPlayer(*player);
    std::string& name = setup.settings.seats[Index(mark)].name;
    if (name.empty()) name = Letter(mark);
  }
  Game game(std::make_shared<Setup>(std::move(setup)), parts_.recorder.clock().Now());
  CO_RETURN_IF_ERROR(co_await parts_.roster.GiveRatings(call, game));
  Change change = parts_.recorder.NewChange(call, nullptr, std::move(game));
  change.riders.Add(arrangement.riders);
  std::ranges::copy(arrangement.topics, std::back_inserter(change.topics));
  co_return co_await Add(call, change);
}

Task<absl::StatusOr<GamePtr>> GameMaker::Add(const Call& call, const Change& change) {
  if (change.after->settings().has_bot()) CO_RETURN_IF_ERROR(parts_.bots.CheckRoom(call));
  CO_ASSIGN_OR_RETURN(const bool made, co_await parts_.recorder.Record(call, change));
  co_return made ? change.after : nullptr;
}

Game GameMaker::NewGame(const Call& call, const Settings& settings, const Owner& owner,
                        const std::string& request_id, const SeatedPlayers& players) const {
  Setup setup = {new_id_(), settings, owner.key(), request_id};
  for (const Mark mark : kMarks) {
    const std::string secret = owner.SeatSecret(setup.id, settings.seats[Index(mark)], mark);
    if (!secret.empty()) setup.seat_secrets[Index(mark)] = VerifierOf(setup.id, secret);
    if (const std::optional<PlayerId>& player = players[Index(mark)]) {
      setup.seat_secrets[Index(mark)] = Verifier::OfPlayer(*player);
    }
  }
  return {std::make_shared<Setup>(std::move(setup)), call.arrival};
}

}  // namespace tictactoe::service
