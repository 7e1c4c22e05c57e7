#include "service/http/routes.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "service/api/rpcs.h"
#include "service/game/refusal.h"
#include "service/http/events.h"
#include "service/json/json.h"
#include "service/ops/log.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {
namespace {

using google::protobuf::Message;

// An RPC that takes a secret is a POST, so that no secret is ever in a URL.
constexpr auto kRoutes = std::to_array<Route>({
    {"CreateGame", "POST", "/v1/games"},
    {"ListGames", "POST", "/v1/games:list"},
    {"GetGame", "GET", "/v1/games/{id}"},
    {"MakeMove", "POST", "/v1/games/{id}/moves"},
    {"JoinGame", "POST", "/v1/games/{id}/join"},
    {"ResignGame", "POST", "/v1/games/{id}/resign"},
    {"DeleteGame", "POST", "/v1/games/{id}/delete"},
    {"MakeOffer", "POST", "/v1/games/{id}/offers"},
    {"AnswerOffer", "POST", "/v1/games/{id}/answer"},
    {"AbortGame", "POST", "/v1/games/{id}/abort"},
    {"CreateRematch", "POST", "/v1/games/{id}/rematch"},
    {"EndGame", "POST", "/v1/games/{id}/end"},
    {"GetSecrets", "POST", "/v1/games/{id}/secrets"},
    {"WatchGame", "GET", "/v1/games/{id}/events"},
    {"WatchFeed", "POST", "/v1/feed"},
    {"AnalyzePosition", "GET", "/v1/analysis"},
    {"ReviewGame", "GET", "/v1/review"},
    {"DescribePosition", "GET", "/v1/position"},
});

std::vector<Route> RouteEveryRpc() {
  std::vector<Route> routes;
  for (const google::protobuf::MethodDescriptor* rpc : AllRpcs()) {
    const std::string name(rpc->name());
    const auto* route = std::ranges::find(kRoutes, name, &Route::rpc_name);
    if (route == kRoutes.end()) {
      Log(Level::kError, "an RPC has no route", {{"method", name}});
      std::abort();
    }
    routes.emplace_back(*route).rpc = rpc;
  }
  return routes;
}

absl::StatusOr<std::string> DecodeQueryPart(absl::string_view part) {
  std::string text;
  for (size_t i = 0; i < part.size(); ++i) {
    if (part[i] != '%') {
      text += part[i] == '+' ? ' ' : part[i];
      continue;
    }
    const absl::string_view digits = part.substr(i + 1, 2);
    if (digits.size() != 2 || !std::ranges::all_of(digits, absl::ascii_isxdigit)) {
      return InvalidField("request", "The query has a % without two hexadecimal digits after it.");
    }
    text += static_cast<char>(std::stoi(std::string(digits), nullptr, 16));
    i += 2;
  }
  return text;
}

absl::Status ReadQuery(std::string_view query, Message& message) {
  for (const absl::string_view pair :
       absl::StrSplit(absl::string_view(query.data(), query.size()), '&', absl::SkipEmpty())) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(pair, absl::MaxSplits('=', 1));
    ASSIGN_OR_RETURN(const std::string name, DecodeQueryPart(parts.first));
    ASSIGN_OR_RETURN(const std::string value, DecodeQueryPart(parts.second));
    RETURN_IF_ERROR(ReadField(name, value, message));
  }
  return absl::OkStatus();
}

absl::Status ReadIdInPath(std::string_view id, Message& message) {
  const auto* field = message.GetDescriptor()->FindFieldByName("game_id");
  const std::string also_given = message.GetReflection()->GetString(message, field);
  if (!also_given.empty() && GameId::Parse(also_given) != GameId::Parse(id)) {
    return InvalidField("game_id", "It differs from the id in the path. Leave it out.");
  }
  return ReadField("gameId", id, message);
}

}  // namespace

std::optional<std::string_view> Route::Match(std::string_view given) const {
  const size_t id_at = path.find(kIdInPath);
  if (given == path && !has_id()) return "";
  if (!has_id()) return std::nullopt;
  if (!given.starts_with(path.substr(0, id_at))) return std::nullopt;
  const std::string_view id = given.substr(id_at, given.find('/', id_at) - id_at);
  if (given.substr(id_at + id.size()) != path.substr(id_at + kIdInPath.size())) return std::nullopt;
  return id;
}

std::span<const Route> AllRoutes() {
  static const std::vector<Route> routes = RouteEveryRpc();
  return routes;
}

absl::Status ReadRpcRequest(const Route& route, const HttpRequest& request, Message& message) {
  const bool has_body = !Trim(request.body).empty();
  if (route.method == "GET") {
    if (has_body)
      return InvalidField("request", "A GET takes its fields in the query, and no body.");
    RETURN_IF_ERROR(ReadQuery(request.query(), message));
  } else if (!request.query().empty()) {
    return InvalidField("request", "A POST takes its fields as JSON in the body, and no query.");
  } else if (has_body) {
    RETURN_IF_ERROR(ReadJson(request.body, message));
  }
  if (route.has_id()) RETURN_IF_ERROR(ReadIdInPath(*route.Match(request.path()), message));
  return ResumeAfter(request.header("last-event-id"), message);
}

}  // namespace tictactoe::service
