#include "service/play/upkeep.h"

namespace tictactoe::service {
namespace {

// Each is small enough that moves on the same connection do not notice.
constexpr int kEntriesPerTrim = 512;
constexpr int kGamesPerCheck = 64;
constexpr absl::Duration kPauseInABacklog = absl::Milliseconds(5);
// A server that starts later than this after an outage leaves it to those that were there.
constexpr absl::Duration kRecentOutage = absl::Minutes(1);

}  // namespace

void Upkeep::Start() {
  if (options_.feed_retention > absl::ZeroDuration()) background_.Spawn(TrimFeeds());
  background_.Spawn(ForgiveOutages());
}

Task<> Upkeep::TrimFeeds() {
  Alarm alarm(background_.loop());
  while (!background_.stopping()) {
    const Call call = background_.NewCall();
    const absl::Time before = heartbeat_.ExpiryTime() - options_.feed_retention;
    const auto trim = [before](Database& database) {
      return database.TrimFeeds(before, kEntriesPerTrim);
    };
    const absl::StatusOr<bool> more = co_await store_.committer.Run(call, trim);
    const absl::Duration pause = more.value_or(false) ? kPauseInABacklog : options_.poll_interval;
    co_await alarm.Wait(background_.clock().After(pause), call.stop);
  }
}

Task<> Upkeep::ForgiveOutages() {
  Alarm alarm(background_.loop());
  const std::stop_token stop = background_.stop_token();
  absl::Time forgiven = background_.clock().Now() - kRecentOutage;
  while (!background_.stopping()) {
    if (const absl::Time ended = heartbeat_.last_outage_end(); ended > forgiven) {
      const absl::Status status = co_await CheckForgivingClocks();
      if (status.ok()) forgiven = ended;
    }
    co_await alarm.Wait(background_.clock().After(options_.poll_interval), stop);
  }
}

Task<absl::Status> Upkeep::CheckForgivingClocks() {
  const Call call = background_.NewCall();
  ListKey from = {INT64_MAX, {}};
  const auto scan = [&from](Database& database) {
    return database.Scan({&kForgivingIndex, 1}, from, kGamesPerCheck);
  };
  while (true) {
    CO_ASSIGN_OR_RETURN(const std::vector<ListKey> keys, co_await store_.reads.Search(call, scan));
    TaskGroup checks;
    for (const ListKey& key : keys) checks.Spawn(CheckClockOf(key.id));
    co_await checks.Join();
    if (keys.size() < kGamesPerCheck) co_return absl::OkStatus();
    from = keys.back();
  }
}

Task<> Upkeep::CheckClockOf(GameId id) {
  const Call call = background_.NewCall();
  const Command command = CheckClock();
  (co_await referee_.Run(call, id, command)).IgnoreError();
}

}  // namespace tictactoe::service
