#include "tests/support/api.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/sync_stream.h>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "google/protobuf/text_format.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "tests/support/http_rpc.h"
#include "tests/support/leaks.h"
#include "tests/support/socket_rpc.h"

namespace tictactoe::testing {
namespace {

using google::protobuf::Message;

Verdict VerdictOf(const google::rpc::Status& status) {
  Verdict verdict = {absl::StatusCodeToString(static_cast<absl::StatusCode>(status.code())),
                     status.message()};
  std::string all_that_it_says = status.message();
  for (const google::protobuf::Any& detail : status.details()) {
    if (google::rpc::ErrorInfo info; detail.UnpackTo(&info) && info.domain() == "tictactoe") {
      verdict.outcome += "/" + info.reason();
      verdict.facts.insert(info.metadata().begin(), info.metadata().end());
      all_that_it_says += info.DebugString();
    }
    if (google::rpc::RetryInfo retry; detail.UnpackTo(&retry)) {
      verdict.retry_seconds =
          static_cast<double>(retry.retry_delay().seconds()) + retry.retry_delay().nanos() / 1e9;
    }
  }
  if (!FindLeak(all_that_it_says).empty()) Abort("An error has a secret: " + all_that_it_says);
  return verdict;
}

Verdict VerdictOf(const grpc::Status& status) {
  google::rpc::Status message;
  if (!message.ParseFromString(status.error_details())) Abort("An error's details are no Status");
  message.set_code(status.error_code());
  message.set_message(status.error_message());
  return VerdictOf(message);
}

std::string GrpcPathOf(const Message& request) {
  const auto* service = request.GetDescriptor()->file()->service(0);
  return "/" + std::string(service->full_name()) + "/" + RpcNameOf(request);
}

}  // namespace

Door UsualDoor() {
  const char* door = std::getenv("TICTACTOE_TEST_DOOR");
  if (door == nullptr) return Door::kGrpc;
  return std::string_view(door) == "socket" ? Door::kSocket : Door::kHttp;
}

std::string HttpAddressOf(const std::string& grpc_address) {
  return "127.0.0.2" + grpc_address.substr(grpc_address.rfind(':'));
}

void ParseText(const std::string& text, Message& message) {
  if (!google::protobuf::TextFormat::ParseFromString(text, &message))
    Abort("Not a message: " + text);
}

template <typename Response>
struct Stream<Response>::Call {
  grpc::ClientContext context;
  std::string path;
  std::unique_ptr<grpc::ClientReader<Response>> reader;
  std::unique_ptr<JsonRpc> json;  // In place of the others.
};

template <typename Response>
Stream<Response>::Stream(std::unique_ptr<Call> call) : call_(std::move(call)) {}

template <typename Response>
Stream<Response>::~Stream() {
  Cancel();
}

template <typename Response>
void Stream<Response>::Cancel() {
  if (call_->json) call_->json->Cancel();
  call_->context.TryCancel();
}

template <typename Response>
std::optional<Response> Stream<Response>::Read() {
  Response message;
  const bool read = call_->json ? call_->json->Read(message) : call_->reader->Read(&message);
  return read ? std::optional(message) : std::nullopt;
}

template <typename Response>
std::vector<int> Stream<Response>::ReadVersions() {
  std::vector<int> versions;
  while (const auto message = Read()) {
    if constexpr (requires { message->has_game(); }) {
      if (message->has_game()) versions.push_back(message->game().version());
    }
  }
  return versions;
}

template <typename Response>
std::string Stream<Response>::Finish() {
  ReadVersions();
  if (call_->json) return VerdictOf(call_->json->Finish()).outcome;
  return VerdictOf(call_->reader->Finish()).outcome;
}

template class Stream<v1::WatchGameResponse>;
template class Stream<v1::WatchFeedResponse>;
template class Stream<v1::ReviewGameResponse>;
template class Stream<v1::WatchPlayerResponse>;
template class Stream<v1::ExportGamesResponse>;
template class Stream<v1::WatchLobbyResponse>;
template class Stream<v1::WatchTournamentResponse>;

struct Api::Channel {
  void Prepare(grpc::ClientContext& context, std::chrono::milliseconds deadline) const {
    context.set_deadline(std::chrono::system_clock::now() + deadline);
    if (!credentials.authorization.empty()) {
      context.AddMetadata("authorization", credentials.authorization);
    }
    for (const auto& [name, value] : credentials.headers) context.AddMetadata(name, value);
  }

  std::unique_ptr<JsonRpc> CallInJson(const Message& request,
                                      std::chrono::milliseconds deadline) const {
    if (door == Door::kSocket) return CallOverSocket(http_address, request, credentials, deadline);
    return std::make_unique<HttpRpc>(http_address, request, credentials, deadline);
  }

  Credentials credentials;
  std::string http_address;
  Door door;
  std::shared_ptr<grpc::Channel> channel;  // Only for gRPC.
};

Api::Api(const std::string& address, const Credentials& credentials, Door door)
    : channel_(std::make_shared<Channel>(Channel{credentials, HttpAddressOf(address), door})) {
  RememberSecret(credentials.authorization.substr(credentials.authorization.find(' ') + 1));
  if (door != Door::kGrpc) return;
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1024);
  const auto security =
      credentials.ca.empty()
          ? grpc::InsecureChannelCredentials()
          : grpc::SslCredentials({credentials.ca, credentials.key, credentials.cert});
  channel_->channel = grpc::CreateCustomChannel(address, security, arguments);
}

Verdict Api::Call(const Message& request, Message& response,
                  std::chrono::milliseconds deadline) const {
  RememberSecrets(request);
  if (!channel_->channel) {
    const std::unique_ptr<JsonRpc> rpc = channel_->CallInJson(request, deadline);
    rpc->Read(response);
    Verdict verdict = VerdictOf(rpc->Finish());
    verdict.plain_reason = rpc->plain_reason();
    return verdict;
  }
  grpc::ClientContext context;
  channel_->Prepare(context, deadline);
  grpc::CompletionQueue queue;
  grpc::Status status;
  const auto call = grpc::TemplatedGenericStub<Message, Message>(channel_->channel)
                        .PrepareUnaryCall(&context, GrpcPathOf(request), request, &queue);
  call->StartCall();
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  Verdict verdict = VerdictOf(status);
  for (const auto& [name, value] : context.GetServerTrailingMetadata()) {
    if (name == "tictactoe-reason") verdict.plain_reason.assign(value.data(), value.size());
  }
  return verdict;
}

template <typename Response>
std::unique_ptr<Stream<Response>> Api::Open(const Message& request) const {
  RememberSecrets(request);
  auto call = std::make_unique<typename Stream<Response>::Call>();
  if (channel_->channel) {
    channel_->Prepare(call->context, kPatience);
    call->path = GrpcPathOf(request);
    const grpc::internal::RpcMethod method(call->path.c_str(),
                                           grpc::internal::RpcMethod::SERVER_STREAMING);
    call->reader.reset(grpc::internal::ClientReaderFactory<Response>::Create(
        channel_->channel.get(), method, &call->context, request));
  } else {
    call->json = channel_->CallInJson(request, kPatience);
  }
  return std::unique_ptr<Stream<Response>>(new Stream<Response>(std::move(call)));
}

Verdict Api::CallWithText(const std::string& text, Message& response) const {
  const std::string name(response.GetDescriptor()->name());
  const auto* type = response.GetDescriptor()->file()->FindMessageTypeByName(
      name.substr(0, name.rfind("Response")) + "Request");
  const std::unique_ptr<Message> request(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  ParseText(text, *request);
  Verdict verdict = Call(*request, response);
  RememberSecrets(response);
  return verdict;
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
  return Open<v1::WatchGameResponse>(request);
}

std::unique_ptr<GameStream> Api::WatchWith(const std::string& id, const std::string& rest) const {
  return Open<v1::WatchGameResponse>(Text<v1::WatchGameRequest>("game_id: '" + id + "' " + rest));
}

std::unique_ptr<PlayerStream> Api::WatchPlayer(const std::string& token) const {
  return Open<v1::WatchPlayerResponse>(
      Text<v1::WatchPlayerRequest>("player_token: '" + token + "'"));
}

std::unique_ptr<Stream<v1::WatchLobbyResponse>> Api::WatchLobby(const std::string& request) const {
  return Open<v1::WatchLobbyResponse>(Text<v1::WatchLobbyRequest>(request));
}

std::unique_ptr<Stream<v1::WatchTournamentResponse>> Api::WatchTournament(
    const std::string& request) const {
  return Open<v1::WatchTournamentResponse>(Text<v1::WatchTournamentRequest>(request));
}

std::unique_ptr<ExportStream> Api::Export(const std::string& request) const {
  return Open<v1::ExportGamesResponse>(Text<v1::ExportGamesRequest>(request));
}

std::unique_ptr<FeedStream> Api::Feed(const std::string& request) const {
  return Open<v1::WatchFeedResponse>(Text<v1::WatchFeedRequest>(request));
}

std::unique_ptr<ReviewStream> Api::Review(const std::string& request) const {
  return Open<v1::ReviewGameResponse>(Text<v1::ReviewGameRequest>(request));
}

Reply<v1::DescribePositionResponse> Api::Describe(const std::string& request) const {
  return Send<v1::DescribePositionRequest, v1::DescribePositionResponse>(request);
}

Reply<v1::MakeMoveResponse> Api::MoveOn(const v1::CreateGameResponse& created,
                                        const v1::Game& game) const {
  if (game.legal_moves().empty()) return {{"NO_LEGAL_MOVE"}};
  const v1::Move& move = game.legal_moves(0);
  return Move(game.id(), game.turn() == v1::MARK_X ? created.x_token() : created.o_token(),
              move.board() * 10 + move.cell(), game.next_move_number());
}

}  // namespace tictactoe::testing
