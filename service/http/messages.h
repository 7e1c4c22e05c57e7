// A request and a response, apart from any socket or library.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace tictactoe::service {

struct HttpRequest {
  // The value of the last header with that name, which is in lower case. Empty if there is none.
  std::string_view header(std::string_view name) const;
  // The two parts of the target.
  std::string_view path() const;
  std::string_view query() const;

  std::string method;
  std::string target;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
};

struct HttpResponse {
  // `value` holds no line end.
  void AddHeader(std::string_view name, std::string_view value);

  int status = 200;
  std::string headers;  // Whole lines.
  std::string body;
};

HttpResponse JsonResponse(std::string json);
// A google.rpc.Status, under the HTTP status that its code has, unless another is given.
HttpResponse RefusalResponse(const absl::Status& refusal, int http_status = 0);

}  // namespace tictactoe::service
