#include "service/play/outage_detector.h"

#include <algorithm>

namespace tictactoe::service {
namespace {

constexpr absl::Duration kLongestInterval = absl::Seconds(1);
// So that the end of an outage is noted close to when it came.
constexpr absl::Duration kRetryInterval = absl::Milliseconds(250);
// How long after an outage the other replicas have to store the refusals that they made in it.
constexpr absl::Duration kTimeToReport = absl::Seconds(1);
// A client's longest pause between tries, and the 4 s by which two replicas' clocks can differ.
constexpr absl::Duration kTimeToTryAgain = absl::Seconds(5);
// A server that starts later than this after an outage leaves the clocks to those that were there.
constexpr absl::Duration kRecentOutage = absl::Minutes(1);
// From here, a leap of the clock and a long stop look the same.
constexpr absl::Duration kShortestLeap = absl::Hours(2);
constexpr absl::Duration kTimeToPutALeapRight = absl::Hours(24);

constexpr size_t kMaxRefusedGames = 100'000;
constexpr size_t kRefusalsPerCheckIn = 512;

}  // namespace

OutageDetector::OutageDetector(Background& background, Store& store, absl::Duration poll_interval)
    : background_(background),
      store_(store),
      interval_(std::min(poll_interval, kLongestInterval)),
      alarm_(background.loop()) {}

Task<> OutageDetector::Start() {
  const Call call = background_.NewCall();
  (co_await CheckInThrough(call, absl::InfiniteFuture())).IgnoreError();
  background_.Spawn(Serve());
}

Task<> OutageDetector::Serve() {
  const Call call = background_.NewCall();
  while (!background_.stopping()) {
    const absl::Duration pause = check_ins_work_ ? interval_ : std::min(interval_, kRetryInterval);
    co_await alarm_.Wait(background_.clock().After(pause), call.stop);
    (co_await CheckInThrough(call, absl::InfiniteFuture())).IgnoreError();
  }
}

Task<absl::Status> OutageDetector::CheckInThrough(const Call& call, absl::Time time) {
  if (HasCheckedInThrough(time)) co_return absl::OkStatus();
  // Many games can ask at once, and one check-in serves them all.
  const auto check_in = [this, time](SqlConnection& sql) {
    return HasCheckedInThrough(time) ? absl::OkStatus() : CheckInNow(sql);
  };
  co_return co_await store_.committer.Write(call, check_in);
}

bool OutageDetector::HasCheckedInThrough(absl::Time time) const {
  const absl::Time now = background_.clock().Now();
  const MutexLock lock(mutex_);
  return last_check_in_ >= time && last_check_in_ <= now + Outage::kGreatestSkew;
}

absl::Status OutageDetector::CheckInNow(SqlConnection& sql) {
  CheckIn check_in = {.now = background_.clock().Now()};
  {
    const MutexLock lock(mutex_);
    check_in.since = std::min(last_check_in_, check_in.now) - Outage::kGreatestSkew;
    // A server that has just started knows that it was away, and need only rule out other replicas.
    if (last_check_in_ == absl::UnixEpoch()) {
      check_in.shortest_gap = store_.shared ? 1.5 * kLongestInterval : absl::Microseconds(1);
    }
    for (const GameId& id : unstored_refusals_) {
      if (check_in.refusals.size() == kRefusalsPerCheckIn) break;
      check_in.refusals[id] = refusals_.at(id);
    }
  }
  const absl::StatusOr<CheckInResult> result = CommitCheckIn(sql, check_in);
  const MutexLock lock(mutex_);
  check_ins_work_ = result.ok();
  if (result.ok()) {
    Learn(check_in, *result);
  } else {
    recovered_ = absl::InfiniteFuture();
  }
  return result.status();
}

void OutageDetector::Learn(const CheckIn& sent, const CheckInResult& result) {
  const absl::Time now = sent.now;
  last_check_in_ = now;
  recovered_ = std::min(recovered_, now);

  const absl::Time known_until = std::max(
      outages_.empty() ? absl::InfinitePast() : outages_.back().ended, now - kRecentOutage);
  const bool new_outage = !result.outages.empty() && result.outages.back().ended > known_until;
  if (new_outage || result.clock_went_back) ++upsets_;
  std::erase_if(outages_, [&](const Outage& outage) {
    return outage.ended > sent.since || outage.ended < now - Outage::kRemembered;
  });
  outages_.insert(outages_.end(), result.outages.begin(), result.outages.end());

  for (const auto& [id, refusals] : sent.refusals) {
    if (refusals_.at(id).last == refusals.last) unstored_refusals_.erase(id);
  }
  for (const auto& [id, refusals] : result.refusals) refusals_[id].Add(refusals);
  for (auto entry = refusals_.begin(); entry != refusals_.end();) {
    const absl::Time last = entry->second.last;
    const bool current = last >= now - Refusals::kRemembered && last <= now + Outage::kGreatestSkew;
    if (!current) unstored_refusals_.erase(entry->first);
    entry = current ? std::next(entry) : refusals_.erase(entry);
  }
  if (!unstored_refusals_.empty()) alarm_.RingBy(background_.clock().After(kRetryInterval / 5));
}

void OutageDetector::NoteRefusal(const GameId& id, absl::Time arrival) {
  // Whoever would have moved since commits began to fail would have been refused too.
  const Refusals refusal = {std::min(arrival, store_.committer.failing_since()), arrival};
  const MutexLock lock(mutex_);
  if (refusals_.size() >= kMaxRefusedGames && !refusals_.contains(id)) return;
  refusals_[id].Add(refusal);
  unstored_refusals_.insert(id);
  if (check_ins_work_) alarm_.RingBy(background_.clock().After(kRetryInterval / 5));
}

absl::Time OutageDetector::SafeToEnd(absl::Time deadline) const {
  const MutexLock lock(mutex_);
  return std::max(deadline, recovered_ + (store_.shared ? kTimeToReport : absl::ZeroDuration()));
}

// A timeout needs a check-in from after the deadline, or an outage might still be going on.
// Anything else needs only one too recent for an outage to have come and gone since.
Task<absl::StatusOr<std::vector<Outage>>> OutageDetector::OutagesFor(const Call& call,
                                                                     const Game& game) {
  const Clock& clock = background_.clock();
  const absl::Time deadline = game.deadline();
  if (call.arrival < deadline) {
    CO_RETURN_IF_ERROR(co_await CheckInThrough(call, call.arrival - Outage::kShortest));
  } else {
    CO_RETURN_IF_ERROR(co_await CheckInThrough(call, SafeToEnd(deadline)));
    if (const absl::Time safe = SafeToEnd(deadline); !HasCheckedInThrough(safe)) {
      Alarm alarm(background_.loop());
      co_await alarm.Wait(clock.After(std::min(safe - clock.Now(), kTimeToReport)), call.stop);
      CO_RETURN_IF_ERROR(co_await CheckInThrough(call, safe));
    }
  }

  const absl::Time forgiven_until = game.clocks().forgiven_until();
  const MutexLock lock(mutex_);
  const auto first = std::ranges::upper_bound(outages_, forgiven_until, {}, &Outage::ended);
  std::vector<Outage> outages(first, outages_.end());
  const auto refused = refusals_.find(game.id());
  if (refused == refusals_.end()) co_return outages;
  if (refused->second.last <= forgiven_until) {
    // The time has been given back, but little may have been left, and the player's next try is on
    // its way. The server's own check of the clock leaves it to that for a while.
    const bool may_try_again = call.arrival < refused->second.last + kTimeToTryAgain;
    if (call.arrival < deadline || !may_try_again) co_return outages;
    if (call.caller == Call::kServer) co_return absl::AbortedError("A player may try again.");
  }
  // Refusals last until the game takes a commit. A brief run of them counts only if it decides the
  // game.
  const Outage run = {std::max(refused->second.first, forgiven_until), clock.Now()};
  const bool counts = run.ended - run.began >= Outage::kShortest || call.arrival >= deadline;
  if (counts) outages.insert(std::ranges::upper_bound(outages, run.began, {}, &Outage::began), run);
  co_return outages;
}

std::vector<GameId> OutageDetector::GamesRefusedBetween(absl::Time from, absl::Time until) const {
  const MutexLock lock(mutex_);
  std::vector<GameId> games;
  for (const auto& [id, refusals] : refusals_) {
    if (refusals.last > from && refusals.last <= until) games.push_back(id);
  }
  return games;
}

absl::Time OutageDetector::LastOutageEnd() const {
  const MutexLock lock(mutex_);
  return outages_.empty() ? absl::InfinitePast() : outages_.back().ended;
}

absl::Time OutageDetector::ExpiryTime() const {
  const absl::Time now = background_.clock().Now();
  const MutexLock lock(mutex_);
  // Time since the last check-in may be a leap that has not been noted yet.
  absl::Time time = std::min(now, last_check_in_ + 2 * kLongestInterval);
  for (const auto& [began, ended] : outages_) {
    const bool held = ended > last_check_in_ - kTimeToPutALeapRight;
    if (held && ended - began >= kShortestLeap) time -= ended - began;
  }
  return time;
}

}  // namespace tictactoe::service
