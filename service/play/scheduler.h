// Does what is due: bots' moves, timeouts and expiry.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "service/play/referee.h"
#include "service/play/search_pool.h"

namespace tictactoe::service {

// The store is the only record of what is due, so a restart needs no recovery and replicas need no
// leader. Work goes through the referee as ordinary commands, and the version check discards what
// is done twice.
class Scheduler {
 public:
  Scheduler(Store& store, Referee& referee, SearchPool& pool, WallClock now,
            absl::Duration poll_interval);

  // Acts on a version committed here, without waiting for a poll.
  void Notice(const GamePtr& game);
  void Stop();

  // How overdue the oldest bot move or timeout was at the last poll.
  absl::Duration lag() const { return absl::Microseconds(lag_micros_.load()); }

 private:
  void Serve(const std::stop_token& stop);
  // Does one batch, and returns when to come back.
  absl::Time Poll(Chore chore);
  void StartBot(const GamePtr& game);
  void PlayBot(const GamePtr& game, Searcher& searcher, SearchLimits limits,
               const std::stop_token& closing);

  Store& store_;
  Referee& referee_;
  SearchPool& pool_;
  const WallClock now_;
  const absl::Duration poll_interval_;
  std::atomic<int64_t> lag_micros_ = 0;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  absl::Time wake_at_ = absl::InfiniteFuture();
  std::set<std::pair<GameId, int>> thinking_;  // Games and their versions.
  std::jthread thread_;
};

}  // namespace tictactoe::service
