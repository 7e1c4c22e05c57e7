#include "tests/support/server.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "google/protobuf/text_format.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::testing {
namespace {

using google::protobuf::Message;

[[noreturn]] void Abort(const std::string& why) {
  std::cerr << why << '\n';
  std::abort();
}

Verdict VerdictOf(const grpc::Status& status) {
  Verdict verdict = {absl::StatusCodeToString(static_cast<absl::StatusCode>(status.error_code())),
                     status.error_message()};
  google::rpc::Status details;
  google::rpc::ErrorInfo info;
  if (details.ParseFromString(status.error_details()) && details.details_size() == 1 &&
      details.details(0).UnpackTo(&info) && info.domain() == "tictactoe") {
    verdict.outcome += "/" + info.reason();
  }
  return verdict;
}

}  // namespace

void ParseText(const std::string& text, Message& message) {
  if (!google::protobuf::TextFormat::ParseFromString(text, &message))
    Abort("Not a message: " + text);
}

template <typename Response>
struct Stream<Response>::Call {
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReader<Response>> reader;
};

template <typename Response>
Stream<Response>::Stream(std::unique_ptr<Call> call) : call_(std::move(call)) {}

template <typename Response>
Stream<Response>::~Stream() {
  Cancel();
}

template <typename Response>
void Stream<Response>::Cancel() {
  call_->context.TryCancel();
}

template <typename Response>
std::optional<Response> Stream<Response>::Read() {
  Response message;
  return call_->reader->Read(&message) ? std::optional(message) : std::nullopt;
}

template <typename Response>
std::vector<int> Stream<Response>::ReadVersions() {
  std::vector<int> versions;
  while (const auto message = Read()) {
    if (message->has_game()) versions.push_back(message->game().version());
  }
  return versions;
}

template <typename Response>
std::string Stream<Response>::Finish() {
  ReadVersions();
  return VerdictOf(call_->reader->Finish()).outcome;
}

template class Stream<v1::WatchGameResponse>;
template class Stream<v1::WatchFeedResponse>;

struct Api::Channel {
  void Prepare(grpc::ClientContext& context, std::chrono::milliseconds deadline) const {
    context.set_deadline(std::chrono::system_clock::now() + deadline);
    if (!authorization.empty()) context.AddMetadata("authorization", authorization);
  }

  std::shared_ptr<grpc::Channel> channel;
  std::string authorization;
};

Api::Api(const std::string& address, const Credentials& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1024);
  const auto security =
      credentials.ca.empty()
          ? grpc::InsecureChannelCredentials()
          : grpc::SslCredentials({credentials.ca, credentials.key, credentials.cert});
  channel_ = std::make_shared<Channel>(
      Channel{grpc::CreateCustomChannel(address, security, arguments), credentials.authorization});
}

Verdict Api::Call(const Message& request, Message& response,
                  std::chrono::milliseconds deadline) const {
  const auto* service = request.GetDescriptor()->file()->service(0);
  const std::string type(request.GetDescriptor()->name());
  grpc::ClientContext context;
  channel_->Prepare(context, deadline);
  grpc::CompletionQueue queue;
  grpc::Status status;
  const auto call = grpc::TemplatedGenericStub<Message, Message>(channel_->channel)
                        .PrepareUnaryCall(&context,
                                          "/" + std::string(service->full_name()) + "/" +
                                              type.substr(0, type.rfind("Request")),
                                          request, &queue);
  call->StartCall();
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  return VerdictOf(status);
}

template <typename Request, typename Response>
Reply<Response> Api::Send(const std::string& text, std::chrono::milliseconds deadline) const {
  Response response;
  return {Call(Text<Request>(text), response, deadline), std::move(response)};
}

Reply<v1::CreateGameResponse> Api::Create(const std::string& request) const {
  return Send<v1::CreateGameRequest, v1::CreateGameResponse>(request);
}

Reply<v1::GetGameResponse> Api::Get(const std::string& id) const {
  return Send<v1::GetGameRequest, v1::GetGameResponse>("include_events: true game_id: '" + id +
                                                       "'");
}

Reply<v1::ListGamesResponse> Api::List(const std::string& request) const {
  return Send<v1::ListGamesRequest, v1::ListGamesResponse>(request);
}

Reply<v1::AnalyzePositionResponse> Api::Analyze(const std::string& request,
                                                std::chrono::milliseconds deadline) const {
  return Send<v1::AnalyzePositionRequest, v1::AnalyzePositionResponse>(request, deadline);
}

Reply<v1::MakeMoveResponse> Api::Move(const std::string& id, const std::string& token, int move,
                                      int number, bool wait_for_bot) const {
  return Send<v1::MakeMoveRequest, v1::MakeMoveResponse>(absl::StrFormat(
      "game_id: '%s' seat_token: '%s' move {board: %d cell: %d} move_number: %d wait_for_bot: %d",
      id, token, move / 10, move % 10, number, wait_for_bot));
}

Reply<v1::JoinGameResponse> Api::Join(const std::string& id, const std::string& invitation,
                                      const std::string& rest) const {
  return Send<v1::JoinGameRequest, v1::JoinGameResponse>(
      absl::StrFormat("game_id: '%s' invitation: '%s' %s", id, invitation, rest));
}

Reply<v1::ResignGameResponse> Api::Resign(const std::string& id, const std::string& token) const {
  return Send<v1::ResignGameRequest, v1::ResignGameResponse>(
      absl::StrFormat("game_id: '%s' seat_token: '%s'", id, token));
}

Reply<v1::DeleteGameResponse> Api::Delete(const std::string& id,
                                          const std::string& owner_token) const {
  return Send<v1::DeleteGameRequest, v1::DeleteGameResponse>(
      absl::StrFormat("game_id: '%s' owner_token: '%s'", id, owner_token));
}

Reply<v1::GetSecretsResponse> Api::Secrets(const std::string& id, const std::string& rest) const {
  return Send<v1::GetSecretsRequest, v1::GetSecretsResponse>("game_id: '" + id + "' " + rest);
}

Reply<v1::CreateRematchResponse> Api::Do(const std::string& rpc, const std::string& id,
                                         const std::string& rest) const {
  const auto* type =
      v1::GetGameRequest::descriptor()->file()->FindMessageTypeByName(rpc + "Request");
  const std::unique_ptr<Message> request(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  ParseText("game_id: '" + id + "' " + rest, *request);
  v1::CreateRematchResponse response;
  return {Call(*request, response), std::move(response)};
}

std::unique_ptr<GameStream> Api::Watch(const std::string& id, int from_version,
                                       bool wait_for_game) const {
  v1::WatchGameRequest request;
  request.set_game_id(id);
  request.set_from_version(from_version);
  request.set_wait_for_game(wait_for_game);
  auto call = std::make_unique<GameStream::Call>();
  channel_->Prepare(call->context, kPatience);
  call->reader = v1::GameService::Stub(channel_->channel).WatchGame(&call->context, request);
  return std::unique_ptr<GameStream>(new GameStream(std::move(call)));
}

std::unique_ptr<FeedStream> Api::Feed(const std::string& request) const {
  auto call = std::make_unique<FeedStream::Call>();
  channel_->Prepare(call->context, kPatience);
  call->reader = v1::GameService::Stub(channel_->channel)
                     .WatchFeed(&call->context, Text<v1::WatchFeedRequest>(request));
  return std::unique_ptr<FeedStream>(new FeedStream(std::move(call)));
}

Reply<v1::MakeMoveResponse> Api::MoveOn(const v1::CreateGameResponse& created,
                                        const v1::Game& game) const {
  if (game.legal_moves().empty()) return {{"NO_LEGAL_MOVE"}};
  const v1::Move& move = game.legal_moves(0);
  return Move(game.id(), game.turn() == v1::MARK_X ? created.x_token() : created.o_token(),
              move.board() * 10 + move.cell(), game.next_move_number());
}

Server::Server(Words flags, Words environment, std::string program)
    : program_(std::move(program)),
      flags_(std::move(flags)),
      environment_(std::move(environment)),
      address_("127.0.0.1:" + std::to_string(FreePort())) {
  Start();
}

Server::~Server() {
  const int code = Stop(SIGKILL);
  const std::string log = process_->output();
  if ((code != 0 && code != 128 + SIGKILL) || log.find("Sanitizer") != std::string::npos)
    Abort("The server failed:\n" + log);
}

void Server::Start() {
  Words command = {program_, "--store=memory", "--listen=" + address_,
                   "--metrics_listen=127.0.0.1:0"};
  command.insert(command.end(), flags_.begin(), flags_.end());
  process_ = std::make_unique<Process>(command, environment_);
  const std::optional<std::string> port = process_->ReadUntil("metrics on 127.0.0.1:");
  if (!port || !process_->ReadUntil("listening on "))
    Abort("The server did not start:\n" + process_->output());
  metrics_port_ = std::stoi(*port);
}

int Server::Stop(int signal) {
  process_->Signal(signal);
  return process_->Wait();
}

std::string Server::Http(const std::string& path) const { return HttpGet(metrics_port_, path); }

double Server::Metric(const std::string& name) const {
  const std::string text = Http("/metrics");
  const size_t at = text.find("\ntictactoe_" + name + " ");
  return at == std::string::npos ? -1 : std::stod(text.substr(text.find(' ', at)));
}

Words FaultyDiskEnvironment() { return {"LD_PRELOAD=" + Binary("libfaulty_disk.so")}; }

// AddressSanitizer's allocator must not read the clock, which libfaketime allocates to set up.
Words SkewedClockEnvironment(const std::string& offset) {
  const std::string library = Execute({"faketime", "-m", "now", "printenv", "LD_PRELOAD"}).output;
  return {"LD_PRELOAD=" + library.substr(0, library.find('\n')), "FAKETIME=" + offset,
          "FAKETIME_DONT_FAKE_MONOTONIC=1", "FAKETIME_FORCE_MONOTONIC_FIX=0",
          "ASAN_OPTIONS=allocator_release_to_os_interval_ms=-1"};
}

std::string HttpGet(int port, const std::string& path) {
  const int connection = Connect(port);
  const std::string request = "GET " + path + " HTTP/1.0\r\n\r\n";
  std::string response;
  if (write(connection, request.data(), request.size()) > 0) {
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = read(connection, buffer.data(), buffer.size())) > 0;)
      response.append(buffer.data(), size);
  }
  close(connection);
  const size_t body = response.find("\r\n\r\n");
  return body == std::string::npos ? "" : response.substr(9, 3) + "\n" + response.substr(body + 4);
}

}  // namespace tictactoe::testing
