#include "service/play/health.h"

namespace tictactoe::service {

Task<> Health::Start() {
  const Call call = background_.NewCall();
  co_await Look(call);
  background_.Repeat(std::bind_front(&Health::Look, this));
}

Task<absl::Duration> Health::Look(const Call& call) {
  const absl::Status connections = co_await TryEachConnection(call);
  if (!background_.stopping()) connections_work_ = connections.ok();

  // A store can have room for a check-in, and none for a game.
  const int64_t failed_commits = store_.committer.failed_commits();
  commits_fail_ = failed_commits != failed_commits_seen_ &&
                  store_.committer.failing_since() != absl::InfiniteFuture();
  failed_commits_seen_ = failed_commits;

  if (outages_.check_ins_work()) {
    check_in_seen_while_failing_.reset();
    fails_alone_ = false;
  } else {
    fails_alone_ = co_await OthersCheckIn(call);
  }
  co_return std::min(poll_interval_, absl::Seconds(1));
}

Task<absl::Status> Health::TryEachConnection(const Call& call) {
  CO_ASSIGN_OR_RETURN(const Totals totals, co_await store_.reads.Query(call, CountGames));
  games_ = totals.games;
  bot_games_ = totals.bot_games;
  if (!store_.shared) co_return absl::OkStatus();
  const auto ping = [](SqlConnection& sql) { return sql.Query({"SELECT 1::bigint"}).status(); };
  for (size_t i = 0; i < store_.committer.connections(); ++i) {
    CO_RETURN_IF_ERROR(co_await store_.committer.worker(i).Run(call, ping));
  }
  co_return co_await store_.reads.SlowQuery(call, ping);
}

// It goes by whether the stored time changes, since this replica's clock may be the fault.
Task<bool> Health::OthersCheckIn(const Call& call) {
  const Clock& clock = background_.clock();
  const absl::StatusOr<absl::Time> last = co_await store_.reads.Query(call, LastCheckIn);
  if (last.ok()) {
    if (check_in_seen_while_failing_.value_or(*last) != *last) {
      others_count_as_checking_in_until_ = clock.After(Outage::kShortest);
    }
    check_in_seen_while_failing_ = *last;
  }
  co_return clock.SteadyNow() < others_count_as_checking_in_until_;
}

}  // namespace tictactoe::service
