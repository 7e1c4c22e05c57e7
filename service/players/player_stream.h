// One WatchPlayer call. It sends how things stand, and between messages keeps only ids.
#pragma once

#include <set>

#include "service/api/exchange.h"
#include "service/play/presence_keeper.h"
#include "service/players/accounts.h"
#include "tictactoe/v1/player_service.pb.h"

namespace tictactoe::service {

void WriteProfile(const Profile& profile, v1::Profile& out);

class PlayerStream {
 public:
  struct Parts {
    Store& store;
    Accounts& accounts;
    Notices& notices;
    PresenceKeeper& presence;
    FairShare& unsent_bytes;
    absl::Duration heartbeat_interval;
  };

  PlayerStream(const Parts& parts, const Call& call, Exchange& stream)
      : parts_(parts),
        clock_(parts.notices.loop().clock()),
        call_(call),
        stream_(stream),
        alarm_(parts.notices.loop()) {}

  Task<absl::Status> Run(std::string device);

 private:
  struct Sight {
    std::vector<GamePtr> games;
    std::set<GameId> unfinished;
    std::set<GameId> newest;  // In any state.
  };

  Task<absl::Status> Follow();
  // Sends nothing if nothing has changed.
  Task<absl::Status> SendState();
  Task<absl::Status> SendHeartbeat();
  Task<absl::Status> Send(std::string message);
  absl::StatusOr<Sight> Look(SqlConnection& sql) const;
  std::string Encode(const Profile& profile, std::vector<GamePtr> games) const;

  const Parts parts_;
  const Clock& clock_;
  const Call& call_;
  Exchange& stream_;
  Alarm alarm_;
  std::string device_;
  PlayerId player_;
  std::set<GameId> unfinished_;
  std::set<GameId> newest_;
  std::optional<size_t> last_sent_;  // A hash of the message.
  SteadyTime heartbeat_time_ = kNever;
};

}  // namespace tictactoe::service
