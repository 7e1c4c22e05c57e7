// A request and a response, apart from any socket or library.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace tictactoe::service {

struct HttpRequest {
  // Empty if there is no header with that name, which is in lower case.
  std::string_view header(std::string_view name) const;
  // The two parts of the target.
  std::string_view path() const;
  std::string_view query() const;
  // The value of that name in the query, still encoded. Nothing if the name is not there.
  std::optional<std::string_view> parameter(std::string_view name) const;

  std::string method;
  std::string target;
  // The values of a header that was sent on several lines are joined by commas.
  std::map<std::string, std::string, std::less<>> headers;
  std::string body;
};

struct HttpResponse {
  // `value` holds no line end.
  void AddHeader(std::string_view name, std::string_view value) {
    headers.emplace_back(name, value);
  }

  int status = 200;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
  // In place of `body`, for one that lasts, so that a slow reader holds no copy.
  std::string_view file;
  bool streams = false;  // Whether its body is to come later, in parts.
};

HttpResponse JsonResponse(std::string json);
// For a picture, which runs nothing even when it is opened as a page.
HttpResponse FileResponse(std::string_view type, std::string content);
// 405, with the methods that the path takes.
HttpResponse WrongMethod(std::string_view allowed);
// A google.rpc.Status, under the HTTP status that its code has, unless another is given.
HttpResponse RefusalResponse(const absl::Status& refusal, int http_status = 0);

}  // namespace tictactoe::service
