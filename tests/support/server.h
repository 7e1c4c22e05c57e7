// The real server binary, and plain calls to it: one attempt each, with nothing filled in.
#pragma once

#include <memory>
#include <string>

#include "tests/support/process.h"
#include "tictactoe/v1/analysis_service.pb.h"
#include "tictactoe/v1/game_service.pb.h"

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
};

template <typename Response>
struct Reply : Verdict {
  Response response;
  const Response* operator->() const { return &response; }
};

struct Credentials {
  std::string authorization;
  std::string ca;  // PEM text, as are the next two. Empty for no TLS.
  std::string cert;
  std::string key;
};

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

class Api {
 public:
  explicit Api(const std::string& address, const Credentials& credentials = {});

  // The RPC is the one that takes `request`.
  Verdict Call(const google::protobuf::Message& request, google::protobuf::Message& response,
               std::chrono::milliseconds deadline = kPatience) const;

  // These take requests in the text format.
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
  std::unique_ptr<FeedStream> Feed(const std::string& request) const;

  // Plays the first legal move for whoever is to move.
  Reply<v1::MakeMoveResponse> MoveOn(const v1::CreateGameResponse& created,
                                     const v1::Game& game) const;

 private:
  template <typename Request, typename Response>
  Reply<Response> Send(const std::string& text,
                       std::chrono::milliseconds deadline = kPatience) const;

  struct Channel;
  std::shared_ptr<Channel> channel_;
};

class Server {
 public:
  // Later flags override the defaults: a memory store, on a free loopback port. Aborts if the
  // server does not start.
  explicit Server(Words flags = {}, Words environment = {},
                  std::string program = Binary("tictactoe-server"));
  // Aborts if the server crashed or a sanitizer spoke.
  ~Server();

  // Returns the exit code.
  int Stop(int signal);
  // Again, on the same port.
  void Start();
  // These take effect at the next Start.
  void set_program(std::string program) { program_ = std::move(program); }
  void set_environment(Words environment) { environment_ = std::move(environment); }

  const std::string& address() const { return address_; }
  Process& process() { return *process_; }
  // The status code, a newline and the body, from the metrics port.
  std::string Http(const std::string& path) const;
  // The value of the metric sample that starts with `name`, or -1.
  double Metric(const std::string& name) const;

 private:
  std::string program_;
  const Words flags_;
  Words environment_;
  const std::string address_;
  int metrics_port_ = 0;
  std::unique_ptr<Process> process_;
};

// For a program that is to run on the disk of faulty_disk.h.
Words FaultyDiskEnvironment();
// For a program whose wall clock is to be wrong by `offset`, such as "+1y". Needs faketime.
Words SkewedClockEnvironment(const std::string& offset);

std::string HttpGet(int port, const std::string& path);

}  // namespace tictactoe::testing
