#include "service/play/heartbeat.h"

#include <algorithm>

namespace tictactoe::service {
namespace {

constexpr absl::Duration kLongestInterval = absl::Seconds(1);
// So that the end of an outage is noted close to when it came.
constexpr absl::Duration kRetryInterval = absl::Milliseconds(250);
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
    const absl::Duration pause =
        last_beat_failed_ ? std::min(interval_, kRetryInterval) : interval_;
    co_await alarm.Wait(background_.clock().After(pause), stop);
    if (background_.stopping()) break;
    co_await Beat();
  }
}

Task<> Heartbeat::Beat() {
  const Call call = background_.NewCall();
  const auto beat = [this](Database& database) { return CommitBeat(database); };
  const absl::StatusOr<std::vector<Outage>> outages = co_await store_.committer.Run(call, beat);

  // A store can have room for a heartbeat, and none for a game.
  const int64_t failed_commits = store_.committer.failed_commits();
  const bool commits_fail = std::exchange(failed_commits_seen_, failed_commits) != failed_commits &&
                            store_.committer.last_commit_failed();
  last_beat_failed_ = !outages.ok();
  writes_work_ = outages.ok() && !commits_fail;
  if (!outages.ok()) {
    co_await SeeWhetherOthersBeat(call);
    co_return;
  }

  fails_alone_ = false;
  beat_seen_while_failing_.reset();
}

absl::StatusOr<std::vector<Outage>> Heartbeat::CommitBeat(Database& database) {
  // Not the call's arrival, since it may have queued for long.
  const absl::Time now = background_.clock().Now();
  const absl::Time since = std::min(last_beat(), now) - Outage::kGreatestSkew;
  ASSIGN_OR_RETURN(std::vector<Outage> recent, database.Beat(now, since));
  const MutexLock lock(mutex_);
  last_beat_ = now;
  std::erase_if(outages_, [&](const Outage& outage) {
    return outage.ended > since || outage.ended < now - Outage::kRemembered;
  });
  outages_.insert(outages_.end(), recent.begin(), recent.end());
  return recent;
}

Task<absl::StatusOr<std::vector<Outage>>> Heartbeat::OutagesThrough(const Call& call,
                                                                    absl::Time time) {
  if (last_beat() < time) {
    // Many games can ask at once, and one beat serves them all.
    const auto beat = [this, time](Database& database) {
      return last_beat() < time ? CommitBeat(database) : std::vector<Outage>();
    };
    CO_RETURN_IF_ERROR((co_await store_.committer.Run(call, beat)).status());
  }
  const MutexLock lock(mutex_);
  co_return outages_;
}

absl::Time Heartbeat::last_beat() const {
  const MutexLock lock(mutex_);
  return last_beat_;
}

absl::Time Heartbeat::last_outage_end() const {
  const MutexLock lock(mutex_);
  return outages_.empty() ? absl::InfinitePast() : outages_.back().ended;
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
  absl::Time time = std::min(now, last_beat_ + 2 * kLongestInterval);
  for (const auto& [began, ended] : outages_) {
    const bool held = ended > last_beat_ - kTimeToPutALeapRight;
    if (held && ended - began >= kShortestLeap) time -= ended - began;
  }
  return time;
}

}  // namespace tictactoe::service
