// GameService: each RPC from its request to the game core, and back.
#pragma once

#include "service/api/attendance.h"
#include "service/api/event_cache.h"
#include "service/api/feed_stream.h"
#include "service/api/handler.h"
#include "service/play/game_maker.h"
#include "service/play/game_remover.h"
#include "service/watch/watches.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

struct GameRpcOptions {
  std::string public_url;  // With no slash at its end.
  absl::Duration heartbeat_interval = absl::Seconds(15);
  absl::Duration feed_retention = absl::Hours(168);
};

class GameRpcs {
 public:
  struct Parts {
    const Clock& clock;
    Store& store;
    Hub& hub;
    Watches& watches;
    Referee& referee;
    GameMaker& maker;
    GameRemover& remover;
    FairShare& unsent_bytes;
    const Roster& roster;
    PresenceKeeper& presence;
    Notices& notices;
  };

  GameRpcs(const Parts& parts, GameRpcOptions options)
      : parts_(parts), options_(std::move(options)) {}

  std::vector<Handler> Handlers();

 private:
  using Done = Task<absl::Status>;

  Done CreateGame(const Call&, const v1::CreateGameRequest&, v1::CreateGameResponse&);
  Done GetGame(const Call&, const v1::GetGameRequest&, v1::GetGameResponse&);
  Done MakeMove(const Call&, const v1::MakeMoveRequest&, v1::MakeMoveResponse&);
  Done WatchGame(const Call&, const v1::WatchGameRequest&, Exchange&);
  Done JoinGame(const Call&, const v1::JoinGameRequest&, v1::JoinGameResponse&);
  Done ResignGame(const Call&, const v1::ResignGameRequest&, v1::ResignGameResponse&);
  Done ListGames(const Call&, const v1::ListGamesRequest&, v1::ListGamesResponse&);
  Done DeleteGame(const Call&, const v1::DeleteGameRequest&, v1::DeleteGameResponse&);
  Done MakeOffer(const Call&, const v1::MakeOfferRequest&, v1::MakeOfferResponse&);
  Done AnswerOffer(const Call&, const v1::AnswerOfferRequest&, v1::AnswerOfferResponse&);
  Done AbortGame(const Call&, const v1::AbortGameRequest&, v1::AbortGameResponse&);
  Done CreateRematch(const Call&, const v1::CreateRematchRequest&, v1::CreateRematchResponse&);
  Done EndGame(const Call&, const v1::EndGameRequest&, v1::EndGameResponse&);
  Done GetSecrets(const Call&, const v1::GetSecretsRequest&, v1::GetSecretsResponse&);
  Done GetSeat(const Call&, const v1::GetSeatRequest&, v1::GetSeatResponse&);
  Done WatchFeed(const Call&, const v1::WatchFeedRequest&, Exchange&);
  Done ClaimWin(const Call&, const v1::ClaimWinRequest&, v1::ClaimWinResponse&);
  Done ExportGames(const Call&, const v1::ExportGamesRequest&, Exchange&);

  // Runs a command for the request's seat, and writes the game after it.
  template <typename Request, typename Response>
  Done ActForSeat(const Call& call, const Request& request, Command command, Response& response);
  // Writes the game, and the side that `token` plays in it.
  template <typename Response>
  Done WriteSeat(const Call& call, const Game& game, const std::string& token, Response& response);
  // A seat is not away while we turn its watch away.
  Done ExcuseSeat(const Call&, const v1::WatchGameRequest&, Exchange&);
  Done JoinAsPlayer(const Call&, const v1::JoinGameRequest&, v1::JoinGameResponse&);
  // Makes `attendance` only if the request has a use for one.
  Done StartWatch(const Call& call, const v1::WatchGameRequest& request, Hub::Cursor& cursor,
                  std::unique_ptr<Attendance>& attendance);
  Bytes Encode(const Hub::Cursor::Version& version, Encoder encoder);

  const Parts parts_;
  const GameRpcOptions options_;
  EventCache events_;
};

}  // namespace tictactoe::service
