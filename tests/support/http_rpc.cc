#include "tests/support/http_rpc.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <grpcpp/support/status_code_enum.h>

#include <fstream>

namespace tictactoe::testing {
namespace {

using google::protobuf::Message;
using google::protobuf::util::JsonStringToMessage;

std::string RouteOf(const std::string& rpc) {
  static const std::map<std::string, std::string> routes = {
      {"CreateGame", "POST /v1/games"},
      {"ListGames", "POST /v1/games:list"},
      {"GetGame", "GET /v1/games/*"},
      {"MakeMove", "POST /v1/games/*/moves"},
      {"JoinGame", "POST /v1/games/*/join"},
      {"ResignGame", "POST /v1/games/*/resign"},
      {"DeleteGame", "POST /v1/games/*/delete"},
      {"MakeOffer", "POST /v1/games/*/offers"},
      {"AnswerOffer", "POST /v1/games/*/answer"},
      {"AbortGame", "POST /v1/games/*/abort"},
      {"CreateRematch", "POST /v1/games/*/rematch"},
      {"EndGame", "POST /v1/games/*/end"},
      {"GetSecrets", "POST /v1/games/*/secrets"},
      {"GetSeat", "POST /v1/games/*/seat"},
      {"ClaimWin", "POST /v1/games/*/claim"},
      {"ExportGames", "POST /v1/games:export"},
      {"CreatePlayer", "POST /v1/players"},
      {"GetPlayer", "POST /v1/players:get"},
      {"UpdatePlayer", "POST /v1/players:update"},
      {"DeletePlayer", "POST /v1/players:delete"},
      {"CreateLinkCode", "POST /v1/players:link"},
      {"RedeemLinkCode", "POST /v1/players:redeem"},
      {"SignOut", "POST /v1/players:signOut"},
      {"WatchPlayer", "POST /v1/players:watch"},
      {"SetPushEndpoint", "POST /v1/players:push"},
      {"ListPlayers", "POST /v1/players:list"},
      {"GetRatingHistory", "POST /v1/ratings:history"},
      {"ListLevels", "GET /v1/levels"},
      {"ResetRating", "POST /v1/ratings:reset"},
      {"CreateSeek", "POST /v1/seeks"},
      {"AcceptSeek", "POST /v1/seeks:accept"},
      {"CancelSeek", "POST /v1/seeks:cancel"},
      {"WatchLobby", "POST /v1/lobby:watch"},
      {"CreateTournament", "POST /v1/tournaments"},
      {"JoinTournament", "POST /v1/tournaments:join"},
      {"LeaveTournament", "POST /v1/tournaments:leave"},
      {"StartTournament", "POST /v1/tournaments:start"},
      {"EndTournament", "POST /v1/tournaments:end"},
      {"SetResult", "POST /v1/tournaments:setResult"},
      {"GetTournament", "GET /v1/tournament"},
      {"WatchTournament", "GET /v1/tournament/events"},
      {"ExportStandings", "GET /v1/tournament/standings"},
      {"GetPuzzle", "POST /v1/puzzles:get"},
      {"TryPuzzle", "POST /v1/puzzles:try"},
      {"DrawBoard", "GET /v1/picture"},
      {"WatchGame", "GET /v1/games/*/events"},
      {"WatchFeed", "POST /v1/feed"},
      {"AnalyzePosition", "GET /v1/analysis"},
      {"ReviewGame", "GET /v1/review"},
      {"DescribePosition", "GET /v1/position"}};
  return routes.at(rpc);
}

HttpAsk AskFor(const Message& request, const Credentials& credentials) {
  const std::string route = RouteOf(RpcNameOf(request));
  HttpAsk ask = {.method = route.substr(0, route.find(' ')),
                 .target = route.substr(route.find('/'))};
  ask.credentials = credentials;
  google::protobuf::Struct object;
  if (!JsonStringToMessage(JsonOf(request), &object).ok()) Abort("A request is not an object");
  auto& fields = *object.mutable_fields();
  if (const size_t id = ask.target.find('*'); id != std::string::npos) {
    ask.target.replace(id, 1, UrlEscaped(fields["gameId"].string_value()));
    fields.erase("gameId");
  }
  if (ask.method == "POST") {
    ask.body = JsonOf(object);
    return ask;
  }
  if (fields.contains("seatToken")) {
    ask.credentials.headers.insert(
        ask.credentials.headers.end(),
        {"tictactoe-seat-token", UrlEscaped(fields["seatToken"].string_value())});
    fields.erase("seatToken");
  }
  for (char separator = '?'; const auto& [name, value] : fields) {
    const std::string text = value.has_string_value() ? value.string_value() : JsonOf(value);
    ask.target += std::exchange(separator, '&') + name + "=" + UrlEscaped(text);
  }
  return ask;
}

void RecordReply(const std::string& rpc, int http_status, const std::string& json) {
  static const char* const path = std::getenv("TICTACTOE_REPLIES");
  if (path == nullptr) return;
  static std::mutex mutex;
  static std::ofstream file(path);
  const std::lock_guard lock(mutex);
  file << R"({"rpc": ")" << rpc << R"(", "status": )" << http_status << R"(, "body": )"
       << json.substr(0, json.find('\n')) << "}\n";
}

}  // namespace

std::string JsonOf(const Message& message) {
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(message, &json).ok()) {
    Abort("JSON cannot hold " + message.DebugString());
  }
  return json;
}

std::string RpcNameOf(const Message& request) {
  const std::string type(request.GetDescriptor()->name());
  return type.substr(0, type.rfind("Request"));
}

HttpRpc::HttpRpc(const std::string& address, const Message& request, const Credentials& credentials,
                 std::chrono::milliseconds deadline)
    : name_(RpcNameOf(request)),
      response_type_(google::protobuf::MessageFactory::generated_factory()->GetPrototype(
          request.GetDescriptor()->file()->FindMessageTypeByName(name_ + "Response"))) {
  HttpAsk ask = AskFor(request, credentials);
  ask.deadline = deadline;
  reason_header_ = call_.emplace(address, ask).header("tictactoe-reason");
}

bool HttpRpc::Read(Message& response) {
  constexpr int kAnyRefusal = 500;
  if (!call_) return false;
  const int http_status = call_->status();
  if (call_->header("content-type") == "application/json") {
    Take(call_->ReadBody(), http_status, http_status == 200 ? response : status_);
    call_.reset();
    return http_status == 200;
  }
  if (const std::string type = call_->header("content-type");
      type.starts_with("image/") || type.starts_with("text/csv")) {
    const auto& fields = *response.GetDescriptor();
    response.GetReflection()->SetString(&response, fields.FindFieldByName("content_type"), type);
    response.GetReflection()->SetString(&response, fields.FindFieldByName("data"),
                                        call_->ReadBody());
    call_.reset();
    return true;
  }
  const std::optional<ServerEvent> event = call_->ReadEvent();
  if (event && event->name.empty()) {
    Take(event->data, http_status, response);
    return true;
  }
  if (event && event->name == "error") {
    Take(event->data, kAnyRefusal, status_);
    call_.reset();
  } else if (event || http_status == 204) {
    End(grpc::OK);
  } else {
    End(call_->timed_out() ? grpc::DEADLINE_EXCEEDED : grpc::UNAVAILABLE);
  }
  return false;
}

void HttpRpc::Cancel() {
  if (call_) End(grpc::CANCELLED);
}

google::rpc::Status HttpRpc::Finish() {
  const std::unique_ptr<Message> skipped(response_type_->New());
  while (Read(*skipped)) skipped->Clear();
  return status_;
}

void HttpRpc::Take(const std::string& json, int http_status, Message& message) const {
  RecordReply(name_, http_status, json);
  if (!JsonStringToMessage(json, &message).ok()) Abort("Protobuf cannot read " + json);
}

void HttpRpc::End(int code) {
  status_.set_code(code);
  call_.reset();
}

}  // namespace tictactoe::testing
