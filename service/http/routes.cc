#include "service/http/routes.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "service/game/refusal.h"
#include "service/http/events.h"
#include "service/json/json.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {
namespace {

using google::protobuf::Message;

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

absl::Status ReadSeatTokenHeader(const HttpRequest& request, Message& message) {
  const auto* field = message.GetDescriptor()->FindFieldByName("seat_token");
  if (field == nullptr) return absl::OkStatus();
  if (!message.GetReflection()->GetString(message, field).empty()) {
    return InvalidField(
        "seat_token",
        std::string("A URL must hold no secret. Send it in the header ") + kSeatTokenHeader + ".");
  }
  const std::string escaped(request.header(absl::AsciiStrToLower(kSeatTokenHeader)));
  ASSIGN_OR_RETURN(const std::string token, DecodeQueryPart(escaped));
  return ReadField("seatToken", token, message);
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

std::vector<Route> RoutesOf(const Api& api) {
  std::vector<Route> routes;
  for (const Api::Method& method : api.methods()) {
    routes.push_back(
        {method.handler.route.method, method.handler.route.path, method.descriptor, &method});
  }
  return routes;
}

absl::Status ReadRpcRequest(const Route& route, const HttpRequest& request, Message& message) {
  const bool has_body = !Trim(request.body).empty();
  if (route.method == "GET") {
    if (has_body)
      return InvalidField("request", "A GET takes its fields in the query, and no body.");
    RETURN_IF_ERROR(ReadQuery(request.query(), message));
    RETURN_IF_ERROR(ReadSeatTokenHeader(request, message));
  } else if (!request.query().empty()) {
    return InvalidField("request", "A POST takes its fields as JSON in the body, and no query.");
  } else if (has_body) {
    RETURN_IF_ERROR(ReadJson(request.body, message));
  }
  if (route.has_id()) RETURN_IF_ERROR(ReadIdInPath(*route.Match(request.path()), message));
  return ResumeAfter(request.header("last-event-id"), message);
}

}  // namespace tictactoe::service
