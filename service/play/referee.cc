#include "service/play/referee.h"

#include "service/play/secrets.h"

namespace tictactoe::service {
namespace {

void SetToken(Command& command, const Verifier& token) {
  const auto put_token = [&token](auto& one) {
    if constexpr (requires { one.mover; }) one.mover = token;
    if constexpr (requires { one.token; }) one.token = token;
  };
  std::visit(put_token, command);
}

}  // namespace

Task<absl::StatusOr<GamePtr>> Referee::Run(const Call& call, const GameId& id,
                                           const Command& command,
                                           std::optional<std::string_view> seat_token) {
  const Arrivals::Entry entry(arrivals_, id, call.arrival);
  GamePtr seen;
  absl::StatusOr<GamePtr> answer = co_await Judge(call, id, command, seat_token, seen);
  const bool may_cost_time = !seen || seen->forgives_outages();
  if (may_cost_time && IsStoresFault(answer.status())) outages_.NoteRefusal(id, call.arrival);
  co_return answer;
}

Task<absl::StatusOr<GamePtr>> Referee::Judge(const Call& call, const GameId& id,
                                             const Command& command,
                                             std::optional<std::string_view> seat_token,
                                             GamePtr& game) {
  Backoff backoff = recorder_.NewBackoff(call);
  game = store_.reads.Guess(id);
  for (bool guessed = game != nullptr;; guessed = false) {
    if (!guessed) {
      CO_ASSIGN_OR_RETURN(game, co_await Load(call, id));
    }
    std::vector<Outage> outages;
    if (game->forgives_outages()) {
      CO_ASSIGN_OR_RETURN(outages, co_await outages_.OutagesFor(call, *game));
    }
    Command signed_command = command;
    if (seat_token) {
      CO_ASSIGN_OR_RETURN(const Verifier token,
                          co_await roster_.Recognize(call, *game, *seat_token));
      SetToken(signed_command, token);
    }
    Decision decision = Decide(*game, signed_command, call.arrival, outages);
    if (!decision.next && guessed) continue;  // Only a commit can show that a guess was right.
    if (!decision.next) co_return decision.Answer(game);

    // A command that came in time goes before one that finds the time up.
    if (call.arrival >= game->deadline() && arrivals_.AnyBefore(id, game->deadline())) {
      CO_RETURN_IF_ERROR(co_await backoff.Pause());
      continue;
    }

    if (decision.next->needs_ratings()) {
      CO_RETURN_IF_ERROR(co_await roster_.GiveRatings(call, *decision.next));
    }
    Change change = recorder_.NewChange(call, game, std::move(decision.next));
    change.guessed = guessed;
    CO_ASSIGN_OR_RETURN(const bool made, co_await recorder_.Record(call, change));
    if (made && !decision.judge_again) co_return decision.Answer(change.after);
    if (!made) CO_RETURN_IF_ERROR(co_await backoff.Pause());  // Another command came first.
  }
}

// PostgreSQL refuses a wrong clock's writes, so only a server with a store of its own has any.
Task<absl::StatusOr<GamePtr>> Referee::Load(const Call& call, const GameId& id) {
  CO_ASSIGN_OR_RETURN(GamePtr game, co_await store_.reads.Load(call, id));
  const auto is_ahead_of = [&](absl::Time time) {
    return game->update_time() > time + Outage::kGreatestSkew;
  };
  if (store_.shared || game->state() == GameState::kFinished || !is_ahead_of(call.arrival)) {
    co_return game;
  }
  const absl::Time now = recorder_.clock().Now();
  if (!is_ahead_of(now)) co_return game;
  const Change change = {game, std::make_shared<Game>(game->Redated(now))};
  CO_RETURN_IF_ERROR((co_await recorder_.Record(call, change)).status());
  co_return co_await store_.reads.Load(call, id);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it is spawned, and so outlasts its caller.
Task<> Referee::CheckClockOf(Call call, GameId id) {
  const Command command = CheckClock();
  (co_await Run(call, id, command)).IgnoreError();
}

}  // namespace tictactoe::service
