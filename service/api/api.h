// The one door to the service: each RPC as a function from request to response. It knows Protobuf,
// and no transport.
#pragma once

#include <span>
#include <vector>

#include "service/api/callers.h"
#include "service/api/event_cache.h"
#include "service/api/handler.h"
#include "service/ops/addresses.h"
#include "service/ops/metrics.h"
#include "service/play/referee.h"
#include "service/play/search_pool.h"
#include "tictactoe/v1/analysis_service.pb.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

struct ApiOptions {
  std::optional<CallerList> callers;  // Without it, anyone may call.
  TrustedProxies proxies;
  std::string public_url;  // With no slash at its end.
  absl::Duration heartbeat_interval = absl::Seconds(15);
};

class Api {
 public:
  struct Method {
    const google::protobuf::MethodDescriptor* descriptor;
    Handler handler;
    Callers::Use use;
    Metrics::CallRecorder record;
  };

  // What the RPCs are served from.
  struct Parts {
    const Clock& clock;
    Store& store;
    Hub& hub;
    Referee& referee;
    SearchPool& pool;
    Metrics& metrics;
  };

  // Aborts if the protos have an RPC with no function here.
  Api(const Parts& parts, ApiOptions options, absl::Duration poll_interval);

  // Every RPC in the protos. A transport offers these, and can reach them only through Serve.
  std::span<const Method> methods() const { return methods_; }

  // Runs one call: checks its key and its caller's limits, answers it, counts it and logs it. Sets
  // the call's caller, and its peer if that is a trusted proxy.
  Task<absl::Status> Serve(const Method& method, Call& call, Exchange& exchange);

  // For a transport's own calls, such as reflection, and for changing the list.
  Callers& callers() { return callers_; }
  const TrustedProxies& proxies() const { return proxies_; }

 private:
  using Done = Task<absl::Status>;

  std::vector<Handler> Handlers();

  Done MakeMove(const Call& call, const v1::MakeMoveRequest& request, Exchange& exchange);
  Done WatchGame(const Call& call, const v1::WatchGameRequest& request, Exchange& stream);
  Done CreateGame(const Call& call, const v1::CreateGameRequest& request,
                  v1::CreateGameResponse& response);
  Done GetGame(const Call& call, const v1::GetGameRequest& request, v1::GetGameResponse& response);
  Done JoinGame(const Call& call, const v1::JoinGameRequest& request,
                v1::JoinGameResponse& response);
  Done ResignGame(const Call& call, const v1::ResignGameRequest& request,
                  v1::ResignGameResponse& response);
  Done ListGames(const Call& call, const v1::ListGamesRequest& request,
                 v1::ListGamesResponse& response);
  Done DeleteGame(const Call& call, const v1::DeleteGameRequest& request,
                  v1::DeleteGameResponse& response);
  Done MakeOffer(const Call& call, const v1::MakeOfferRequest& request,
                 v1::MakeOfferResponse& response);
  Done AnswerOffer(const Call& call, const v1::AnswerOfferRequest& request,
                   v1::AnswerOfferResponse& response);
  Done AbortGame(const Call& call, const v1::AbortGameRequest& request,
                 v1::AbortGameResponse& response);
  Done CreateRematch(const Call& call, const v1::CreateRematchRequest& request,
                     v1::CreateRematchResponse& response);
  Done EndGame(const Call& call, const v1::EndGameRequest& request, v1::EndGameResponse& response);
  Done GetSecrets(const Call& call, const v1::GetSecretsRequest& request,
                  v1::GetSecretsResponse& response);
  Done WatchFeed(const Call& call, const v1::WatchFeedRequest& request, Exchange& stream);
  Done AnalyzePosition(const Call& call, const v1::AnalyzePositionRequest& request,
                       v1::AnalyzePositionResponse& response);
  Done DescribePosition(const Call& call, const v1::DescribePositionRequest& request,
                        v1::DescribePositionResponse& response);
  Done ReviewGame(const Call& call, const v1::ReviewGameRequest& request, Exchange& stream);

  Done StartWatch(const Call& call, const v1::WatchGameRequest& request, Hub::Cursor& cursor);
  Done SendVersion(const Call& call, const Hub::Cursor& cursor, const Hub::Cursor::Version& version,
                   Exchange& stream);
  Done SendHeartbeat(const Call& call, GameId id, int version, Exchange& stream);
  // If the game has been removed of late, gives its watchers the last of it, and then ends them.
  Task<absl::StatusOr<GamePtr>> PublishRemoved(const Call& call, const GameId& id);
  // Runs a command, and writes the game after it.
  Done Play(const Call& call, const std::string& game_id, Referee::CommandMaker make_command,
            v1::Game& out);
  // The game after the bot's reply, if one comes while the caller can still be answered.
  Task<GamePtr> AwaitBot(const Call& call, GamePtr game);

  const Clock& clock_;
  Store& store_;
  Hub& hub_;
  Referee& referee_;
  SearchPool& pool_;
  const absl::Duration heartbeat_interval_;
  const absl::Duration poll_interval_;
  const std::string public_url_;
  const TrustedProxies proxies_;
  Callers callers_;
  EventCache events_;
  std::vector<Method> methods_;
};

}  // namespace tictactoe::service
