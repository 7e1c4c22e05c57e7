#include "service/watch/watches.h"

namespace tictactoe::service {

Task<absl::Status> Watches::Start(const Call& call, const GameId& id, int from_version,
                                  bool wait_for_game, Hub::Cursor& cursor) {
  CO_RETURN_IF_ERROR(cursor.Open(id));
  const absl::StatusOr<GamePtr> game = co_await reads_.Load(call, id);
  if (game.ok()) co_return cursor.Start(*game, from_version);
  const bool resumes = from_version > 1;
  if (!absl::IsNotFound(game.status()) || !(resumes || wait_for_game)) co_return game.status();

  // The game may have gone while this watcher was away, with versions that it has not seen.
  CO_ASSIGN_OR_RETURN(const auto tombstone, co_await reads_.LoadRemoved(call, id));
  if (!tombstone && !resumes) co_return cursor.StartBeforeCreation();
  const GamePtr last = tombstone ? tombstone->ForWatchers(call.arrival) : nullptr;
  if (!last || from_version > last->version()) co_return game.status();
  cursor.StartAfterRemoval(last, std::max(from_version, 1));
  co_return absl::OkStatus();
}

Task<GamePtr> Watches::AwaitBot(const Call& call, GamePtr game) {
  // For a caller with no deadline, in case the bot's replica has died.
  constexpr absl::Duration kLongestWait = absl::Seconds(30);
  const SteadyTime limit = std::min(call.AnswerBy(clock_), clock_.After(kLongestWait));
  FairShare::Holding place;
  if (game->bot_to_move() == 0 || !places_.Take(call.party, place)) co_return game;
  Hub::Cursor cursor(hub_);
  if (!cursor.Open(game->id()).ok()) co_return game;
  // The bot may have moved before the cursor was open.
  const absl::StatusOr<GamePtr> loaded = co_await reads_.Load(call, game->id());
  if (!loaded.ok() && !absl::IsResourceExhausted(loaded.status())) co_return game;
  if (!cursor.Start(loaded.value_or(game), game->version() + 1).ok()) co_return game;
  const int turn = game->next_move_number();
  while (game->bot_to_move() != 0 && game->next_move_number() == turn) {
    const auto next = co_await Hub::Cursor::Next(cursor, call, limit);
    if (next.ok() && next->newest) game = next->newest;
    if (!next.ok() || clock_.SteadyNow() >= limit) break;
  }
  co_return game;
}

}  // namespace tictactoe::service
