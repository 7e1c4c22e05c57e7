// One WatchPlayer call. It sends how things stand, and between messages keeps only ids.
#pragma once

#include <set>

#include "service/api/state_stream.h"
#include "service/play/presence_keeper.h"
#include "service/players/accounts.h"
#include "tictactoe/v1/player_service.pb.h"

namespace tictactoe::service {

class PlayerStream {
 public:
  struct Parts {
    Store& store;
    Accounts& accounts;
    PresenceKeeper& presence;
    const Directory& directory;
    const StateStream::Parts& stream;
  };

  PlayerStream(const Parts& parts, const Call& call, Exchange& exchange)
      : parts_(parts),
        call_(call),
        stream_(parts.stream, call, exchange, EncodeHeartbeatOf<v1::WatchPlayerResponse>) {}

  Task<absl::Status> Run(std::string device);

 private:
  struct Sight {
    std::vector<GamePtr> games;
    std::set<GameId> unfinished;
    std::set<GameId> newest;  // In any state.
  };

  Task<absl::Status> Follow();
  Task<absl::Status> SendState();
  Task<absl::StatusOr<EncodedState>> ReadState();
  // Writes all but the games, which are left for another thread.
  absl::StatusOr<Sight> Look(SqlConnection& sql, v1::WatchPlayerResponse& response) const;
  absl::StatusOr<Sight> LookAtGames(SqlConnection& sql) const;
  void WriteGames(std::vector<GamePtr> games, v1::WatchPlayerResponse& response) const;

  const Parts& parts_;
  const Call& call_;
  StateStream stream_;
  std::string device_;
  PlayerId player_;
  std::set<GameId> unfinished_;
  std::set<GameId> newest_;
};

}  // namespace tictactoe::service
