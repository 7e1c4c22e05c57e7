#include "service/play/heartbeat.h"

#include <algorithm>

namespace tictactoe::service {
namespace {

constexpr absl::Duration kLongestInterval = absl::Seconds(1);
// From here, a leap of the clock and a long stop look the same.
constexpr absl::Duration kShortestLeap = absl::Hours(2);
constexpr absl::Duration kTimeToPutALeapRight = absl::Hours(24);

}  // namespace

Heartbeat::Heartbeat(Background& background, Store& store, absl::Duration poll_interval)
    : background_(background),
      store_(store),
      interval_(std::min(poll_interval, kLongestInterval)) {}

Task<> Heartbeat::Start() {
  co_await Beat();
  background_.Spawn(Serve());
}

Task<> Heartbeat::Serve() {
  Alarm alarm(background_.loop());
  const std::stop_token stop = background_.stop_token();
  while (true) {
    co_await alarm.Wait(background_.clock().After(interval_), stop);
    if (background_.stopping()) break;
    co_await Beat();
  }
}

Task<> Heartbeat::Beat() {
  const Call call = background_.NewCall();
  absl::Time now;
  const auto beat = [&](Database& database) {
    now = background_.clock().Now();  // Not the call's arrival, since it may have queued for long.
    return database.Beat(now, now - kTimeToPutALeapRight);
  };
  const absl::StatusOr<std::vector<Outage>> outages = co_await store_.committer.Run(call, beat);

  // A store can have room for a heartbeat, and none for a game.
  const int64_t failed_commits = store_.committer.failed_commits();
  const bool commits_fail = std::exchange(failed_commits_seen_, failed_commits) != failed_commits &&
                            store_.committer.last_commit_failed();
  writes_work_ = outages.ok() && !commits_fail;
  if (!outages.ok()) {
    co_await SeeWhetherOthersBeat(call);
    co_return;
  }

  fails_alone_ = false;
  beat_seen_while_failing_.reset();
  const MutexLock lock(mutex_);
  last_beat_ = now;
  leaps_ = absl::ZeroDuration();
  for (const auto& [began, ended] : *outages) {
    if (ended - began >= kShortestLeap) leaps_ += ended - began;
  }
}

// It goes by whether the stored beat changes, since this replica's clock may be the fault.
Task<> Heartbeat::SeeWhetherOthersBeat(const Call& call) {
  const Clock& clock = background_.clock();
  const auto read = [](Database& database) { return database.LastBeat(); };
  const absl::StatusOr<absl::Time> last = co_await store_.reads.Look(call, read);
  if (!last.ok()) co_return;
  if (beat_seen_while_failing_.value_or(*last) != *last) {
    others_count_as_beating_until_ = clock.After(Outage::kShortest);
  }
  beat_seen_while_failing_ = *last;
  fails_alone_ = clock.SteadyNow() < others_count_as_beating_until_;
}

absl::Time Heartbeat::ExpiryTime() const {
  const absl::Time now = background_.clock().Now();
  const MutexLock lock(mutex_);
  // Time since the last beat may be a leap that has not been noted yet.
  return std::min(now, last_beat_ + 2 * kLongestInterval) - leaps_;
}

}  // namespace tictactoe::service
