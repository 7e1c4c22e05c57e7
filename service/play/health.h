// Whether this replica can serve, for its probes.
#pragma once

#include "service/play/outage_detector.h"

namespace tictactoe::service {

// Any thread may call it.
class Health {
 public:
  Health(Background& background, Store& store, const OutageDetector& outages,
         absl::Duration poll_interval)
      : background_(background), store_(store), outages_(outages), poll_interval_(poll_interval) {}

  // Ends after the first look at the store. The rest go on in the background.
  Task<> Start();

  // Whether the store can be both read and written, on every connection.
  bool store_is_up() const {
    return connections_work_ && outages_.check_ins_work() && !commits_fail_;
  }
  // Whether callers are as well served here as on any replica.
  bool deserves_traffic() const { return connections_work_ && !fails_alone_; }
  // As of the last look.
  Totals totals() const { return {games_, bot_games_}; }

 private:
  Task<absl::Duration> Look(const Call& call);
  Task<absl::Status> TryEachConnection(const Call& call);
  Task<bool> OthersCheckIn(const Call& call);

  Background& background_;
  Store& store_;
  const OutageDetector& outages_;
  const absl::Duration poll_interval_;
  std::atomic<bool> connections_work_ = false;
  std::atomic<bool> commits_fail_ = false;
  std::atomic<bool> fails_alone_ = false;
  std::atomic<int64_t> games_ = 0;
  std::atomic<int64_t> bot_games_ = 0;

  // Only Look uses these.
  int64_t failed_commits_seen_ = 0;
  std::optional<absl::Time> check_in_seen_while_failing_;
  SteadyTime others_count_as_checking_in_until_;
};

}  // namespace tictactoe::service
