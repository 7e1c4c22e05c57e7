#include "service/play/referee.h"

namespace tictactoe::service {

Task<absl::StatusOr<GamePtr>> Referee::Run(const Call& call, const GameId& id,
                                           CommandMaker make_command, Preview preview) {
  const Arrivals::Entry entry(arrivals_, id, call.arrival);
  for (Attempts attempts;; ++attempts.failed) {
    if (attempts.failed >= kPromptAttempts) CO_RETURN_IF_ERROR(co_await Pause(call, attempts));
    GamePtr game = attempts.failed == 0 ? store_.reads.Guess(id) : nullptr;
    const bool guessed = game != nullptr;
    if (!guessed) {
      CO_ASSIGN_OR_RETURN(game, co_await store_.reads.Load(call, id));
    }
    std::vector<Outage> outages;
    if (game->forgives_outages()) {
      CO_ASSIGN_OR_RETURN(outages, co_await OutagesFor(call, *game));
    }
    Decision decision = Decide(*game, make_command(*game), call.arrival, outages);
    if (!decision.next && guessed) continue;  // Only a commit can show that a guess was right.
    if (!decision.next) co_return decision.Answer(game);

    // A command that came in time goes before one that finds the time up.
    const absl::Time deadline = game->deadline();
    if (call.arrival >= deadline && arrivals_.AnyBefore(id, deadline)) continue;

    Change change = NewChange(call, game, std::move(decision.next));
    change.guessed = guessed;
    preview(change.after);
    CO_ASSIGN_OR_RETURN(const bool made, co_await store_.committer.Commit(call, change));
    if (!made) continue;  // Another command came first, so this one is judged again.
    Announce(change);
    if (!decision.judge_again) co_return decision.Answer(change.after);
  }
}

Task<absl::StatusOr<GamePtr>> Referee::Run(const Call& call, const GameId& id,
                                           const Command& command) {
  const auto make_command = [&command](const Game&) { return command; };
  co_return co_await Run(call, id, make_command);
}

void Referee::Announce(const Change& change) {
  // Before a removal too, since the news of the last move may still be on its way.
  hub_.Publish(change.after ? change.after : change.before);
  if (!change.after) hub_.End(change.id(), GameNotFound());
  if (change.feed_time) hub_.WakeFeed(FeedOf(change.game().setup().owner));
  for (const Listener& listener : listeners_) listener(change);
}

Change Referee::NewChange(const Call& call, GamePtr before, std::optional<Game>&& after) const {
  Change change = {std::move(before)};
  if (after) {
    after->set_retention(options_.retention);
    change.after = std::make_shared<Game>(*std::move(after));
  }
  const Game& game = change.game();
  if (game.settings().feed) change.feed_time = call.arrival;
  if (!change.after) {
    const bool recent = call.arrival < game.update_time() + kTombstoneLife;
    change.leaves_tombstone = recent || game.settings().feed;
  }
  return change;
}

// A timeout needs a heartbeat from after the deadline, or an outage might still be going on.
// Anything else needs only one too recent for an outage to have come and gone since.
Task<absl::StatusOr<std::vector<Outage>>> Referee::OutagesFor(const Call& call, const Game& game) {
  const bool late = call.arrival >= game.deadline();
  return heartbeat_.OutagesThrough(call, late ? game.deadline() : call.arrival - Outage::kShortest);
}

Task<absl::Status> Referee::Pause(const Call& call, Attempts& attempts) {
  constexpr absl::Duration kLongestWait = absl::Seconds(30);  // For a call with no deadline.
  const Clock& clock = loop_.clock();
  if (attempts.give_up == kNever) {
    attempts.give_up = std::min(call.AnswerBy(clock), clock.After(kLongestWait));
  }
  if (clock.SteadyNow() >= attempts.give_up) {
    co_return Refuse(Reason::kStoreUnavailable,
                     "This game is locked in the store, and nothing was changed. Repeat the call.");
  }
  const absl::Duration pause =
      absl::Milliseconds(1 << std::min(attempts.failed - kPromptAttempts, 6));
  Alarm alarm(loop_);
  co_await alarm.Wait(std::min(clock.After(pause), attempts.give_up), call.stop);
  co_return call.CheckWanted(clock);
}

Task<absl::StatusOr<GamePtr>> Referee::Create(const Call& call, const Settings& settings,
                                              const Owner& owner, const std::string& request_id) {
  const auto find_first = [&](Database& database) {
    return database.FindRequest(owner.key(), request_id);
  };
  // What a server that may write only format 1 makes of the request.
  const Settings plain = WithNothingTurnedOn(settings);
  const Settings& chosen = options_.max_format == 1 ? plain : settings;
  for (Attempts attempts;; ++attempts.failed) {
    if (attempts.failed >= kPromptAttempts) CO_RETURN_IF_ERROR(co_await Pause(call, attempts));
    std::optional<Game> game = NewGame(call, chosen, owner, request_id);
    const Change change = NewChange(call, nullptr, std::move(game));
    const absl::StatusOr<bool> made = co_await store_.committer.Commit(call, change);
    if (made.value_or(false)) {
      Announce(change);
      co_return change.after;
    }

    // A repeat is answered even by a server that has no room for a new game.
    const bool refused_for_room = absl::IsResourceExhausted(made.status());
    if (!made.ok() && (!refused_for_room || request_id.empty())) co_return made.status();
    CO_ASSIGN_OR_RETURN(const GamePtr first, co_await store_.reads.Look(call, find_first));
    if (first && (first->settings() == settings || first->settings() == plain)) co_return first;
    if (first) {
      co_return Refuse(Reason::kRequestIdReused,
                       "This request_id made a game with other settings. Use a new one.");
    }
    if (refused_for_room) co_return made.status();
    // The game that held the request id has just been removed.
  }
}

Game Referee::NewGame(const Call& call, const Settings& settings, const Owner& owner,
                      const std::string& request_id) const {
  Setup setup = {options_.new_id(), settings, owner.key(), request_id};
  for (const Mark mark : kMarks) {
    const std::string secret = owner.SeatSecret(setup.id, settings.seats[Index(mark)], mark);
    if (!secret.empty()) setup.seat_secrets[Index(mark)] = VerifierOf(setup.id, secret);
  }
  return {std::make_shared<Setup>(std::move(setup)), call.arrival};
}

Task<absl::StatusOr<GamePtr>> Referee::Rematch(const Call& call, const GameId& id,
                                               const std::string& token) {
  const GameId rematch_id = RematchIdOf(id);
  const auto join = [&token](const Game& rematch) -> Command {
    return JoinRematch{VerifierOf(rematch, token)};
  };
  for (Attempts attempts;; ++attempts.failed) {
    if (attempts.failed >= kPromptAttempts) CO_RETURN_IF_ERROR(co_await Pause(call, attempts));
    absl::StatusOr<GamePtr> joined = co_await Run(call, rematch_id, join);
    if (!absl::IsNotFound(joined.status())) co_return joined;

    CO_ASSIGN_OR_RETURN(const GamePtr game, co_await store_.reads.Load(call, id));
    // No commit follows a refusal, so only a heartbeat can show that this server's clock is right.
    if (const absl::Time deadline = game->rematch_deadline(); call.arrival >= deadline) {
      CO_RETURN_IF_ERROR((co_await heartbeat_.OutagesThrough(call, deadline)).status());
    }
    CO_ASSIGN_OR_RETURN(std::optional<Game> rematch,
                        DecideRematch(*game, VerifierOf(*game, token), rematch_id, call.arrival));
    const Change change = NewChange(call, nullptr, std::move(rematch));
    CO_ASSIGN_OR_RETURN(const bool made, co_await store_.committer.Commit(call, change));
    if (made) {
      Announce(change);
      co_return change.after;
    }

    // Either the other seat has just made it, or it was made and removed.
    const absl::StatusOr<GamePtr> removed = co_await store_.reads.LoadRemoved(call, rematch_id);
    if (removed.ok()) {
      co_return Refuse(Reason::kTooLate, "The rematch has been removed. Create a new game.");
    }
    if (!absl::IsNotFound(removed.status())) co_return removed.status();
  }
}

Task<absl::Status> Referee::Delete(const Call& call, const GameId& id, const Verifier& owner) {
  for (Attempts attempts;; ++attempts.failed) {
    if (attempts.failed >= kPromptAttempts) CO_RETURN_IF_ERROR(co_await Pause(call, attempts));
    const absl::StatusOr<GamePtr> game = co_await store_.reads.Load(call, id);
    if (absl::IsDataLoss(game.status())) {
      const std::optional<Verifier> required = call.admin ? std::nullopt : std::optional(owner);
      CO_ASSIGN_OR_RETURN(const bool erased, co_await EraseDamaged(call, id, required));
      co_return erased ? absl::OkStatus() : NotTheOwner();
    }
    CO_RETURN_IF_ERROR(game.status());
    if (!call.admin && (*game)->setup().owner != owner) co_return NotTheOwner();
    CO_ASSIGN_OR_RETURN(const bool erased, co_await Erase(call, *game));
    if (erased) co_return absl::OkStatus();
  }
}

Task<absl::StatusOr<bool>> Referee::Erase(const Call& call, GamePtr game) {
  const Change change = NewChange(call, std::move(game), std::nullopt);
  CO_ASSIGN_OR_RETURN(const bool made, co_await store_.committer.Commit(call, change));
  if (made) Announce(change);
  co_return made;
}

Task<absl::StatusOr<bool>> Referee::EraseDamaged(const Call& call, const GameId& id,
                                                 std::optional<Verifier> owner) {
  const auto erase = [&](Database& database) { return database.EraseDamaged(id, owner); };
  CO_ASSIGN_OR_RETURN(const bool erased, co_await store_.committer.Run(call, erase));
  if (!erased) co_return false;
  store_.cache.Erase(id);
  hub_.End(id, GameNotFound());
  co_return true;
}

Task<absl::StatusOr<bool>> Referee::SetAside(const Call& call, const GameId& id) {
  const bool kept = options_.retention == absl::ZeroDuration();
  const absl::Time expire_time = kept ? absl::InfiniteFuture() : call.arrival + options_.retention;
  return store_.committer.Run(
      call, [id, expire_time](Database& database) { return database.SetAside(id, expire_time); });
}

Task<GamePtr> Referee::AwaitBot(const Call& call, GamePtr game, SteadyTime limit) {
  if (game->bot_to_move() == 0) co_return game;
  Hub::Cursor cursor(hub_);
  if (!cursor.Open(game->id()).ok()) co_return game;
  // The bot may have moved before the cursor was open.
  const absl::StatusOr<GamePtr> loaded = co_await store_.reads.Load(call, game->id());
  if (!loaded.ok() && !absl::IsResourceExhausted(loaded.status())) co_return game;
  if (!cursor.Start(loaded.value_or(game), game->version() + 1).ok()) co_return game;
  const int turn = game->next_move_number();
  while (game->bot_to_move() != 0 && game->next_move_number() == turn) {
    const auto next = co_await Hub::Cursor::Next(cursor, call, limit);
    if (next.ok() && next->newest) game = next->newest;
    if (!next.ok() || loop_.clock().SteadyNow() >= limit) break;
  }
  co_return game;
}

}  // namespace tictactoe::service
