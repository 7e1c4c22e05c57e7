#include "service/http/messages.h"

#include <array>
#include <cmath>

#include "absl/strings/str_split.h"
#include "service/api/status_message.h"
#include "service/game/refusal.h"
#include "service/json/json.h"

namespace tictactoe::service {
namespace {

// By gRPC's code, as google/rpc/code.proto gives them.
constexpr std::array kHttpStatuses = {200, 499, 500, 400, 504, 404, 409, 403, 429,
                                      400, 409, 400, 501, 500, 503, 500, 401};

}  // namespace

std::string_view HttpRequest::header(std::string_view name) const {
  const auto found = headers.find(name);
  if (found == headers.end()) return {};
  return found->second;
}

std::string_view HttpRequest::path() const {
  return std::string_view(target).substr(0, target.find('?'));
}

std::string_view HttpRequest::query() const {
  return std::string_view(target).substr(std::min(path().size() + 1, target.size()));
}

std::optional<std::string_view> HttpRequest::parameter(std::string_view name) const {
  for (const absl::string_view part :
       absl::StrSplit(absl::string_view(query().data(), query().size()), '&')) {
    const std::string_view pair(part.data(), part.size());
    if (pair.substr(0, pair.find('=')) == name)
      return pair.substr(std::min(name.size() + 1, pair.size()));
  }
  return std::nullopt;
}

HttpResponse FileResponse(std::string_view type, std::string content) {
  return {.headers = {{"Content-Type", std::string(type)},
                      {"Cache-Control", "no-cache"},
                      {"Content-Security-Policy", "default-src 'none'"}},
          .body = std::move(content)};
}

HttpResponse WrongMethod(std::string_view allowed) {
  const std::string message = "This path takes only " + std::string(allowed) + ".";
  HttpResponse response = RefusalResponse(Refuse(Reason::kBadHttpRequest, message), 405);
  response.AddHeader("Allow", allowed);
  return response;
}

HttpResponse JsonResponse(std::string json) {
  json += '\n';
  return {.headers = {{"Content-Type", "application/json"}, {"Cache-Control", "no-store"}},
          .body = std::move(json)};
}

HttpResponse RefusalResponse(const absl::Status& refusal, int http_status) {
  std::string json;
  WriteJson(ToMessage(refusal), json);
  HttpResponse response = JsonResponse(std::move(json));
  response.status = http_status != 0 ? http_status : kHttpStatuses.at(refusal.raw_code());
  const std::string reason = ReasonName(refusal);
  if (!reason.empty()) response.AddHeader("Tictactoe-Reason", reason);
  if (absl::IsUnauthenticated(refusal)) response.AddHeader("WWW-Authenticate", "Bearer");
  if (const std::optional<absl::Duration> delay = RetryDelayOf(refusal)) {
    const int64_t seconds = absl::ToInt64Seconds(absl::Ceil(*delay, absl::Seconds(1)));
    response.AddHeader("Retry-After", std::to_string(seconds));
  }
  return response;
}

}  // namespace tictactoe::service
