#include "service/play/upkeep.h"

#include "service/store/due.h"
#include "service/store/feeds.h"

namespace tictactoe::service {
namespace {

// Each is small enough that moves on the same connection do not notice.
constexpr int kEntriesPerTrim = 512;
constexpr size_t kGamesPerCheck = 64;
constexpr absl::Duration kPauseInABacklog = absl::Milliseconds(5);
// After a scrub, SQLite's log has to grow again, which slows its syncs.
constexpr int kPollsBetweenScrubs = 10;

}  // namespace

Upkeep::Upkeep(const Parts& parts, absl::Duration poll_interval, absl::Duration feed_retention)
    : parts_(parts), poll_interval_(poll_interval), feed_retention_(feed_retention) {
  parts.jobs.Add(kForgetFeed, std::bind_front(&Upkeep::Forget, this));
}

void Upkeep::Start() {
  Background& background = parts_.background;
  if (feed_retention_ > absl::ZeroDuration())
    background.Repeat(std::bind_front(&Upkeep::Trim, this));
  background.Repeat(std::bind_front(&Upkeep::Purge, this));
  background.Repeat(std::bind_front(&Upkeep::GiveTimeBack, this));
}

Task<absl::Duration> Upkeep::Trim(const Call& call) {
  const absl::Time before = parts_.outages.ExpiryTime() - feed_retention_;
  const auto trim = [before](SqlConnection& sql) {
    return TrimFeeds(sql, before, kEntriesPerTrim);
  };
  const absl::StatusOr<bool> more = co_await parts_.store.committer.Write(call, trim);
  co_return more.value_or(false) ? kPauseInABacklog : poll_interval_;
}

Task<absl::StatusOr<absl::Time>> Upkeep::Forget(const Call& call, const Job& job) {
  constexpr absl::Duration kLongestWait = absl::Hours(7 * 24);
  const auto forget = [&job](SqlConnection& sql) { return ForgetFeed(sql, job); };
  CO_ASSIGN_OR_RETURN(const bool gone, co_await parts_.store.committer.Write(call, forget));
  if (gone) co_return JobRunner::kDone;
  const bool trims = feed_retention_ > absl::ZeroDuration();
  co_return call.arrival + (trims ? std::min(feed_retention_, kLongestWait) : kLongestWait);
}

Task<absl::Duration> Upkeep::Purge(const Call& call) {
  const auto purge = [&call](SqlConnection& sql) { return PurgeTombstones(sql, call.arrival); };
  const int64_t purged = (co_await parts_.store.committer.Write(call, purge)).value_or(0);
  tombstones_purged_ += purged;

  const Clock& clock = parts_.background.clock();
  const int64_t removals = parts_.remover.removals() + tombstones_purged_ + erasures_;
  if (removals != removals_scrubbed_ && clock.SteadyNow() >= next_scrub_) {
    const auto scrub = [](SqlConnection& sql) { return sql.Scrub(); };
    const absl::StatusOr<bool> scrubbed = co_await parts_.store.committer.Write(call, scrub);
    if (scrubbed.value_or(false)) {
      removals_scrubbed_ = removals;
      next_scrub_ = clock.After(kPollsBetweenScrubs * poll_interval_);
    }
  }
  co_return purged == kTombstonesPerPurge ? kPauseInABacklog : poll_interval_;
}

Task<absl::Duration> Upkeep::GiveTimeBack(const Call& call) {
  if (const int64_t upsets = parts_.outages.upsets(); upsets != upsets_seen_) {
    const absl::Status status = co_await CheckEveryClock(call);
    if (status.ok()) upsets_seen_ = upsets;
  }
  const absl::Time until = call.arrival - Outage::kShortest;
  const std::vector<GameId> refused =
      parts_.outages.GamesRefusedBetween(refusals_seen_until_, until);
  refusals_seen_until_ = until;
  for (std::span<const GameId> rest = refused; !rest.empty();) {
    const std::span<const GameId> some = rest.first(std::min(rest.size(), kGamesPerCheck));
    co_await CheckClocks(some);
    rest = rest.subspan(some.size());
  }
  co_return poll_interval_;
}

Task<absl::Status> Upkeep::CheckEveryClock(const Call& call) {
  SqlRow place;
  const auto next = [&place](SqlConnection& sql) {
    return NextGamesInPlay(sql, place, kGamesPerCheck);
  };
  while (true) {
    CO_ASSIGN_OR_RETURN(const std::vector<GameId> ids,
                        co_await parts_.store.reads.SlowQuery(call, next));
    co_await CheckClocks(ids);
    if (ids.size() < kGamesPerCheck) co_return absl::OkStatus();
  }
}

Task<> Upkeep::CheckClocks(std::span<const GameId> ids) {
  TaskGroup checks;
  for (const GameId& id : ids) {
    checks.Spawn(parts_.referee.CheckClockOf(parts_.background.NewCall(), id));
  }
  co_await checks.Join();
}

}  // namespace tictactoe::service
