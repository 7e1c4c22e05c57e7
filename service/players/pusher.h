// Web Push: tells a player who is away that a game waits for them. A move only leaves a job, and
// so never waits for a push service.
#pragma once

#include "service/play/presence_keeper.h"
#include "service/players/poster.h"
#include "service/players/push_hosts.h"
#include "service/players/tables.h"
#include "service/players/vapid.h"

namespace tictactoe::service {

// Each method can also fail as the store does.
class Pusher {
 public:
  struct Parts {
    Loop& loop;  // For it alone.
    Store& store;
    JobRunner& jobs;
    PresenceKeeper& presence;
    Metrics& metrics;
  };

  Pusher(const Parts& parts, PushHosts hosts, std::string public_url);

  // Leaves a job for each player who is to hear of the change, and has asked to.
  static void AddRiders(Change& change);

  // The same on every replica. The first to be asked makes it.
  Task<absl::StatusOr<VapidKey>> Key(const Call& call);
  const PushHosts& hosts() const { return hosts_; }

 private:
  struct Message {
    VapidKey key;
    std::string turn;  // Names what it tells of, so that no device is told of that twice.
    std::vector<std::string> headers;
  };

  Task<absl::StatusOr<absl::Time>> Run(const Call& call, const Job& job);
  // `device` is its token's hash and its endpoint. Clears `all_settled` if it is to be tried again.
  Task<> Tell(const Call& call, const Message& message, const SqlRow& device,
              std::atomic<bool>& all_settled);
  Metrics::Counter NewCounter(const std::string& outcome) const;

  const Parts parts_;
  const PushHosts hosts_;
  const std::string public_url_;
  Poster poster_;
  const Metrics::Counter count_taken_ = NewCounter("taken");
  const Metrics::Counter count_gone_ = NewCounter("gone");
  const Metrics::Counter count_failed_ = NewCounter("failed");
};

}  // namespace tictactoe::service
