#include "service/play/presence_keeper.h"

namespace tictactoe::service {
namespace {

constexpr const char* kPresenceLease = "presence";
constexpr absl::Duration kRenewalInterval = absl::Seconds(2);
// A renewal that is a little late, and the four seconds by which two replicas' clocks can differ.
constexpr absl::Duration kPresenceLeaseTime = absl::Seconds(8);
// How long a change waits for others to share its write.
constexpr absl::Duration kGatheringTime = absl::Milliseconds(200);
constexpr size_t kPlacesPerWrite = 256;
// Longer than any turn that can be claimed.
constexpr absl::Duration kDeparturesKept = absl::Hours(24);

}  // namespace

PresenceKeeper::PresenceKeeper(const Parts& parts, absl::Duration claim_after,
                               const GameId& replica)
    : parts_(parts),
      claim_after_(claim_after),
      replica_(replica.ToBytes()),
      alarm_(parts.background.loop()) {
  parts.jobs.Add(kPresenceLease, std::bind_front(&PresenceKeeper::Vacate, this));
}

void PresenceKeeper::Enter(const Place& place) {
  const MutexLock lock(mutex_);
  if (watches_[place]++ > 0) return;
  unwritten_[place].left = Whereabouts::kPresent;
  alarm_.RingBy(parts_.background.clock().After(kGatheringTime));
}

// Whoever we have cut off has as long again to find the way back.
void PresenceKeeper::Leave(const Place& place, bool by_our_fault) {
  const Clock& clock = parts_.background.clock();
  const MutexLock lock(mutex_);
  if (--watches_[place] > 0) return;
  watches_.erase(place);
  Whereabouts& where = unwritten_[place];
  where.left = clock.Now();
  if (by_our_fault) where.excused_until = where.left + claim_after_;
  alarm_.RingBy(clock.After(kGatheringTime));
}

Task<absl::StatusOr<std::array<Whereabouts, 2>>> PresenceKeeper::Find(const Call& call,
                                                                      const TopicId& topic) {
  const auto find = [&topic](SqlConnection& sql) { return FindWhereabouts(sql, topic); };
  CO_ASSIGN_OR_RETURN(auto seats, co_await parts_.store.reads.Query(call, find));
  const MutexLock lock(mutex_);
  for (size_t seat = 0; seat < seats.size(); ++seat) AddOwn({topic, seat}, seats[seat]);
  co_return seats;
}

Task<absl::StatusOr<std::map<PlayerId, absl::Time>>> PresenceKeeper::AwaySince(
    const Call& call, std::span<const PlayerId> players) {
  std::vector<TopicId> topics;
  std::ranges::transform(players, std::back_inserter(topics), PresenceTopic);
  const auto find = [&topics](SqlConnection& sql) { return FindWhereaboutsOfEach(sql, topics); };
  CO_ASSIGN_OR_RETURN(auto found, co_await parts_.store.reads.SlowQuery(call, find));
  {
    const MutexLock lock(mutex_);
    for (const TopicId& topic : topics) AddOwn({topic}, found[topic]);
  }
  std::map<PlayerId, absl::Time> since;
  for (size_t i = 0; i < players.size(); ++i) {
    since[players[i]] = AbsencesOf({found[topics[i]]})[0].since;
  }
  co_return since;
}

void PresenceKeeper::AddOwn(const Place& place, Whereabouts& where) const {
  if (const auto change = unwritten_.find(place); change != unwritten_.end()) {
    where.Add(change->second);
  }
  if (watches_.contains(place)) where.left = Whereabouts::kPresent;
}

std::array<Absence, 2> PresenceKeeper::AbsencesOf(const std::array<Whereabouts, 2>& seats) const {
  const absl::Time recovery = parts_.outages.LastOutageEnd();
  const auto absence_of = [&](const Whereabouts& where) {
    return Absence{std::max({where.left, where.excused_until, recovery}), claim_after_};
  };
  return {absence_of(seats[0]), absence_of(seats[1])};
}

Task<absl::StatusOr<std::array<Absence, 2>>> PresenceKeeper::AbsencesForAClaim(const Call& call,
                                                                               const Game& game) {
  // Beside the whole service's outages, these are the times when only this game's calls failed.
  CO_ASSIGN_OR_RETURN(const std::vector<Outage> outages,
                      co_await parts_.outages.OutagesFor(call, game));
  const TopicId topic = PresenceTopic(game.id());
  CO_ASSIGN_OR_RETURN(const auto seats, co_await Find(call, topic));
  std::array<Absence, 2> absences = AbsencesOf(seats);
  for (Absence& absence : absences) {
    for (const Outage& outage : outages) absence.since = std::max(absence.since, outage.ended);
  }
  co_return absences;
}

Task<> PresenceKeeper::Serve() {
  Background& background = parts_.background;
  while (!background.stopping()) {
    const Call call = background.NewCall();
    const absl::Duration rest = co_await Flush(call);
    co_await alarm_.Wait(background.clock().After(rest), call.stop);
  }
}

Task<absl::Duration> PresenceKeeper::Flush(const Call& call) {
  const Job lease = {kPresenceLease, replica_, call.arrival + kPresenceLeaseTime};
  SqlStatements statements = {MoveJob(lease), LeaveJob(lease)};
  std::vector<TopicId> topics;
  Changes batch;
  {
    const MutexLock lock(mutex_);
    if (watches_.empty() && unwritten_.empty()) co_return absl::InfiniteDuration();
    while (!unwritten_.empty() && batch.size() < kPlacesPerWrite)
      batch.insert(unwritten_.extract(unwritten_.begin()));
  }
  for (const auto& [place, where] : batch) {
    statements.push_back(SetWhereabouts(place, replica_, where));
    topics.push_back(place.topic);
  }
  if (!batch.empty()) statements.push_back(ForgetDeparturesBefore(call.arrival - kDeparturesKept));
  const auto results =
      co_await parts_.notices.Write(call, std::move(statements), std::move(topics));

  const MutexLock lock(mutex_);
  if (!results.ok()) unwritten_.merge(batch);  // Whatever has happened since stands.
  const bool lease_was_kept = results.ok() && results->front().changed == 1;
  if (!lease_was_kept) {
    for (const auto& [place, count] : watches_) {
      if (!results.ok() || !batch.contains(place)) unwritten_[place].left = Whereabouts::kPresent;
    }
  }
  if (!results.ok()) co_return kRenewalInterval / 2;
  if (unwritten_.empty()) co_return kRenewalInterval;
  co_return unwritten_.size() < kPlacesPerWrite ? kGatheringTime : absl::ZeroDuration();
}

Task<absl::StatusOr<absl::Time>> PresenceKeeper::Vacate(const Call& call, const Job& lease) {
  const auto find = [&lease](SqlConnection& sql) { return TopicsHeldBy(sql, lease.key); };
  CO_ASSIGN_OR_RETURN(std::vector<TopicId> topics,
                      co_await parts_.store.reads.SlowQuery(call, find));
  const Whereabouts gone = {.left = call.arrival, .excused_until = call.arrival + claim_after_};
  SqlStatements statements = {StillRunning(lease), VacateIfHeld(lease.key, gone),
                              RemoveJobIfHeld(lease)};
  const auto results =
      co_await parts_.notices.Write(call, std::move(statements), std::move(topics));
  CO_RETURN_IF_ERROR(results.status());
  co_return JobRunner::kDone;
}

}  // namespace tictactoe::service
