// Plain calls to a server, through any door: one attempt each, with nothing filled in.
#pragma once

#include <memory>
#include <string>

#include "tests/support/http_call.h"
#include "tictactoe/v1/analysis_service.pb.h"
#include "tictactoe/v1/game_service.pb.h"
#include "tictactoe/v1/lobby_service.pb.h"
#include "tictactoe/v1/player_service.pb.h"
#include "tictactoe/v1/puzzle_service.pb.h"
#include "tictactoe/v1/rating_service.pb.h"
#include "tictactoe/v1/tournament_service.pb.h"

namespace tictactoe::testing {

// Parses the text format, and aborts on a mistake.
void ParseText(const std::string& text, google::protobuf::Message& message);
template <typename Message>
Message Text(const std::string& text) {
  Message message;
  ParseText(text, message);
  return message;
}

struct Verdict {
  std::string outcome;  // "OK", "NOT_FOUND/GAME_NOT_FOUND", or a code alone if there is no reason.
  std::string message;
  std::map<std::string, std::string> facts;  // From the ErrorInfo.
  double retry_seconds = 0;                  // From the RetryInfo.
  std::string plain_reason;                  // From the trailer or header, for a unary call.
};

template <typename Response>
struct Reply : Verdict {
  Response response;
  const Response* operator->() const { return &response; }
};

enum class Door : uint8_t { kGrpc, kHttp, kSocket };

// gRPC, unless $TICTACTOE_TEST_DOOR is "http" or "socket". It lets one test run through every door.
Door UsualDoor();
// A test's server takes HTTP on its gRPC port, at the next loopback address.
std::string HttpAddressOf(const std::string& grpc_address);

// A watch with a small window, so that one which is not read soon stalls the server's writes.
template <typename Response>
class Stream {
 public:
  ~Stream();
  std::optional<Response> Read();
  // The versions that are left, without heartbeats.
  std::vector<int> ReadVersions();
  void Cancel();
  // Skips what is left, and gives the outcome.
  std::string Finish();

 private:
  friend class Api;
  struct Call;
  explicit Stream(std::unique_ptr<Call> call);
  std::unique_ptr<Call> call_;
};

using GameStream = Stream<v1::WatchGameResponse>;
using FeedStream = Stream<v1::WatchFeedResponse>;
using PlayerStream = Stream<v1::WatchPlayerResponse>;
using ExportStream = Stream<v1::ExportGamesResponse>;
using ReviewStream = Stream<v1::ReviewGameResponse>;

class Api {
 public:
  explicit Api(const std::string& address, const Credentials& credentials = {},
               Door door = UsualDoor());

  // The RPC is the one that takes `request`.
  Verdict Call(const google::protobuf::Message& request, google::protobuf::Message& response,
               std::chrono::milliseconds deadline = kPatience) const;

  // These take requests in the text format. This one is for any RPC with one answer.
  template <typename Response>
  Reply<Response> Ask(const std::string& request) const {
    Reply<Response> reply;
    static_cast<Verdict&>(reply) = CallWithText(request, reply.response);
    return reply;
  }
  Reply<v1::CreateGameResponse> Create(const std::string& request = "") const;
  Reply<v1::GetGameResponse> Get(const std::string& id) const;
  Reply<v1::ListGamesResponse> List(const std::string& request) const;
  Reply<v1::AnalyzePositionResponse> Analyze(const std::string& request,
                                             std::chrono::milliseconds deadline = kPatience) const;
  // `move` is board * 10 + cell.
  Reply<v1::MakeMoveResponse> Move(const std::string& id, const std::string& token, int move,
                                   int number = 0, bool wait_for_bot = false) const;
  Reply<v1::JoinGameResponse> Join(const std::string& id, const std::string& invitation,
                                   const std::string& rest = "") const;
  Reply<v1::ResignGameResponse> Resign(const std::string& id, const std::string& token) const;
  Reply<v1::DeleteGameResponse> Delete(const std::string& id, const std::string& owner_token) const;
  Reply<v1::GetSecretsResponse> Secrets(const std::string& id, const std::string& rest) const;
  // For an RPC whose response is a game, and perhaps a mark.
  Reply<v1::CreateRematchResponse> Do(const std::string& rpc, const std::string& id,
                                      const std::string& rest) const;
  std::unique_ptr<GameStream> Watch(const std::string& id, int from_version = 0,
                                    bool wait_for_game = false) const;
  std::unique_ptr<GameStream> WatchWith(const std::string& id, const std::string& rest) const;
  std::unique_ptr<PlayerStream> WatchPlayer(const std::string& token) const;
  std::unique_ptr<Stream<v1::WatchLobbyResponse>> WatchLobby(const std::string& request = "") const;
  std::unique_ptr<Stream<v1::WatchTournamentResponse>> WatchTournament(
      const std::string& request) const;
  std::unique_ptr<ExportStream> Export(const std::string& request) const;
  std::unique_ptr<FeedStream> Feed(const std::string& request) const;
  std::unique_ptr<ReviewStream> Review(const std::string& request) const;
  Reply<v1::DescribePositionResponse> Describe(const std::string& request) const;

  // Plays the first legal move for whoever is to move.
  Reply<v1::MakeMoveResponse> MoveOn(const v1::CreateGameResponse& created,
                                     const v1::Game& game) const;

 private:
  // The RPC is the one that gives `response`.
  Verdict CallWithText(const std::string& text, google::protobuf::Message& response) const;

  template <typename Request, typename Response>
  Reply<Response> Send(const std::string& text,
                       std::chrono::milliseconds deadline = kPatience) const;

  template <typename Response>
  std::unique_ptr<Stream<Response>> Open(const google::protobuf::Message& request) const;

  struct Channel;
  std::shared_ptr<Channel> channel_;
};

}  // namespace tictactoe::testing
