// What all the parts of one store share.
#pragma once

#include <functional>

#include "service/base/fair_share.h"
#include "service/sql/worker.h"
#include "service/store/cache.h"
#include "service/store/retention.h"

namespace tictactoe::service {

struct StoreOptions {
  Retention retention;
  int64_t max_games = 100'000'000;
  int64_t max_queued = 10'000;
  size_t cached_games = 4096;
  // These two run on the store's threads, and must not block.
  std::function<void(size_t changes, absl::Duration took)> on_commit = [](size_t, absl::Duration) {
  };
  std::function<void(const absl::Status& cause)> on_failure = [](const absl::Status&) {};
};

// Whether a call failed because the store was down or its queue was full.
inline bool IsStoresFault(const absl::Status& status) {
  if (!absl::IsResourceExhausted(status)) return absl::IsUnavailable(status);
  return FactsOf(status)["limit_name"] == "max_queued_writes";
}

inline absl::Status DiskNearlyFull(int64_t games) {
  return AtLimit("disk", games,
                 "The server's disk is nearly full, so it takes no new games or players. The games "
                 "that it has can be finished and deleted.");
}

struct StoreContext {
  StoreContext(Loops& loops, const StoreOptions& options)
      : loops(loops),
        options(options),
        cache(options.cached_games),
        quick_queue(options.max_queued),
        slow_queue(options.max_queued) {}

  // Gives an error's cause to the operator, and returns what the caller is to be told. That is the
  // cause itself only if it is a refusal, such as GAME_DAMAGED.
  absl::Status Report(const absl::Status& cause) const {
    const bool is_an_answer = absl::IsNotFound(cause) || absl::IsOutOfRange(cause);
    if (!is_an_answer) options.on_failure(cause);
    if (!ReasonName(cause).empty()) return cause;
    const MutexLock lock(mutex_);
    last_failure_ = cause;
    return Refuse(
        Reason::kStoreUnavailable,
        "The store is unavailable, and a change may or may not have been made. Repeat the call.");
  }
  absl::Status last_failure() const {
    const MutexLock lock(mutex_);
    return last_failure_;
  }
  SqlWorker::Reporter reporter() const { return std::bind_front(&StoreContext::Report, this); }

  // Gives the call a place in `queue`, or LIMIT_REACHED. The server's own work is never turned
  // away.
  static absl::Status Admit(FairShare& queue, const Call& call, FairShare::Holding& place) {
    if (queue.Take(call.party, place) || call.caller == Call::kServer) return absl::OkStatus();
    return LimitReached("max_queued_writes", queue.capacity());
  }

  Loops& loops;
  const StoreOptions options;
  Cache cache;
  FairShare quick_queue;  // Loads and commits.
  FairShare slow_queue;   // Apart, so that a flood of lists cannot refuse a move.

 private:
  mutable Mutex mutex_;
  mutable absl::Status last_failure_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
