// How fast a backlog of expiry is worked off.
#pragma once

#include <algorithm>
#include <atomic>

#include "absl/time/time.h"

namespace tictactoe::service {

// A move that meets a batch of removals waits for it. So while people play, expiry takes a very
// small share of the store's time. It still removes a game at full speed for each one that is made,
// so that no load can make the backlog grow.
class ExpiryPace {
 public:
  // A batch of fewer games than `full_batch` shows that there is no backlog.
  explicit ExpiryPace(int full_batch) : full_batch_(full_batch) {}

  // Any thread may call this, for each change that this replica commits.
  void NoteChange(absl::Time time, bool made_a_game) {
    last_change_micros_.store(absl::ToUnixMicros(time), std::memory_order_relaxed);
    if (made_a_game) ++games_made_;
  }

  // How long to rest after a batch that removed that many games in `taken`.
  absl::Duration PauseAfter(int removed, absl::Duration taken, absl::Time now) {
    allowance_ += games_made_.exchange(0);
    // Games made while there is no backlog earn nothing against a later one.
    if (removed < full_batch_) allowance_ = std::min<int64_t>(allowance_, 2 * full_batch_);
    const bool allowed = allowance_ >= removed;
    if (allowed) allowance_ -= removed;
    const bool quiet = now - absl::FromUnixMicros(last_change_micros_) > kQuietAfter;
    return allowed || quiet ? absl::ZeroDuration() : taken * kRestForEachWork;
  }

 private:
  static constexpr int kRestForEachWork = 250;
  static constexpr absl::Duration kQuietAfter = absl::Seconds(1);

  const int64_t full_batch_;
  std::atomic<int64_t> last_change_micros_ = 0;
  std::atomic<int64_t> games_made_ = 0;
  int64_t allowance_ = 0;
};

}  // namespace tictactoe::service
