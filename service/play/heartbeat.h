// Commits a heartbeat every second, and so knows whether this replica can write, and when none
// could.
#pragma once

#include <optional>

#include "service/base/background.h"
#include "service/store/store.h"

namespace tictactoe::service {

// Any thread may call it.
class Heartbeat {
 public:
  Heartbeat(Background& background, Store& store, absl::Duration poll_interval);

  // Ends after the first beat, whether or not that worked. The rest go on in the background.
  Task<> Start();

  // Whether the last heartbeat was committed, and no run of failed commits goes on.
  bool writes_work() const { return writes_work_; }
  // Whether this replica cannot write although another can.
  bool fails_alone() const { return fails_alone_; }

  // The time by which games expire. It is the clock's, except that a leap of hours is left out for
  // a day, so that there is time to put a wrong clock right before it removes anything.
  absl::Time ExpiryTime() const;

  // The outages that are remembered, oldest first, once a heartbeat has been committed at `time` or
  // later. Commits one if need be, and fails if it cannot.
  Task<absl::StatusOr<std::vector<Outage>>> OutagesThrough(const Call& call, absl::Time time);
  // When the last known outage ended. InfinitePast if there is none.
  absl::Time last_outage_end() const;

 private:
  Task<> Serve();
  Task<> Beat();
  // Runs on the connection's thread. Gives the outages that the store has noted lately.
  absl::StatusOr<std::vector<Outage>> CommitBeat(Database& database);
  absl::Time last_beat() const;
  Task<> SeeWhetherOthersBeat(const Call& call);

  Background& background_;
  Store& store_;
  const absl::Duration interval_;
  std::atomic<bool> writes_work_ = false;
  std::atomic<bool> fails_alone_ = false;

  // Only Serve and Beat use these.
  bool last_beat_failed_ = false;
  int64_t failed_commits_seen_ = 0;
  std::optional<absl::Time> beat_seen_while_failing_;
  SteadyTime others_count_as_beating_until_;

  mutable Mutex mutex_;
  absl::Time last_beat_ ABSL_GUARDED_BY(mutex_) = absl::UnixEpoch();
  std::vector<Outage> outages_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
