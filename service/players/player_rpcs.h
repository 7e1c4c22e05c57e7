// PlayerService: each RPC from its request to the feature's parts, and back.
#pragma once

#include "service/api/handler.h"
#include "service/players/link_codes.h"
#include "service/players/player_stream.h"
#include "service/players/pusher.h"

namespace tictactoe::service {

class PlayerRpcs {
 public:
  struct Parts {
    Accounts& accounts;
    LinkCodes& codes;
    Pusher* pusher;  // Null if Web Push is off.
    const Directory& directory;
    PlayerStream::Parts stream;
    std::function<GameId()> new_id;
    std::string public_url;
  };

  explicit PlayerRpcs(Parts parts) : parts_(std::move(parts)) {}

  std::vector<Handler> Handlers();
  int64_t open_streams() const { return open_streams_; }

 private:
  using Done = Task<absl::Status>;

  Done CreatePlayer(const Call&, const v1::CreatePlayerRequest&, v1::CreatePlayerResponse&);
  Done GetPlayer(const Call&, const v1::GetPlayerRequest&, v1::GetPlayerResponse&);
  Done UpdatePlayer(const Call&, const v1::UpdatePlayerRequest&, v1::UpdatePlayerResponse&);
  Done DeletePlayer(const Call&, const v1::DeletePlayerRequest&, v1::DeletePlayerResponse&);
  Done CreateLinkCode(const Call&, const v1::CreateLinkCodeRequest&, v1::CreateLinkCodeResponse&);
  Done RedeemLinkCode(const Call&, const v1::RedeemLinkCodeRequest&, v1::RedeemLinkCodeResponse&);
  Done SignOut(const Call&, const v1::SignOutRequest&, v1::SignOutResponse&);
  Done WatchPlayer(const Call&, const v1::WatchPlayerRequest&, Exchange&);
  Done SetPushEndpoint(const Call&, const v1::SetPushEndpointRequest&,
                       v1::SetPushEndpointResponse&);
  Done ListPlayers(const Call&, const v1::ListPlayersRequest&, v1::ListPlayersResponse&);

  Task<absl::StatusOr<Actor>> ActorOfToken(const Call& call, const std::string& token);
  // For a request that has a token or, from an admin, an id.
  template <typename Request>
  Task<absl::StatusOr<Actor>> ActorOf(const Call& call, std::string_view method,
                                      const Request& request);

  const Parts parts_;
  std::atomic<int64_t> open_streams_ = 0;
};

}  // namespace tictactoe::service
