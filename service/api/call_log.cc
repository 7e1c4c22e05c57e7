#include "service/api/call_log.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "service/game/refusal.h"
#include "service/ops/log.h"

namespace tictactoe::service {
namespace {

// Empty unless it is as the W3C lays down: version, trace, parent and flags, in hexadecimal.
std::string TraceparentOf(const Exchange& exchange) {
  constexpr std::string_view kShape = "00-00000000000000000000000000000000-0000000000000000-00";
  const std::string given = exchange.header("traceparent");
  const auto fits = [](char c, char shape) {
    return shape == '-' ? c == '-' : absl::ascii_isxdigit(c);
  };
  return std::ranges::equal(given, kShape, fits) ? given : "";
}

}  // namespace

void LogAdminAct(const Call& call, std::string_view method, const std::string& subject) {
  Log(Level::kInfo, "an admin acted",
      {{"method", std::string(method)},
       {"caller", std::string(call.caller)},
       {"peer", call.peer},
       {"subject", subject}});
}

void LogCall(const google::protobuf::MethodDescriptor& rpc, const Call& call,
             const Exchange& exchange, const absl::Status& status, std::chrono::nanoseconds took) {
  constexpr size_t kMaxRequestIdBytes = 128;
  if (!IsLogged(Level::kDebug)) return;
  Log(Level::kDebug, "call ended",
      {{"method", std::string(rpc.name())},
       {"code", absl::StatusCodeToString(status.code())},
       {"reason", ReasonName(status)},
       {"detail", std::string(status.message())},
       {"caller", std::string(call.caller)},
       {"peer", call.peer},
       {"game", exchange.game ? exchange.game->ToString() : ""},
       {"duration_ms", absl::StrCat(std::chrono::duration<double, std::milli>(took).count())},
       {"request_id", exchange.header("x-request-id").substr(0, kMaxRequestIdBytes)},
       {"traceparent", TraceparentOf(exchange)}});
}

}  // namespace tictactoe::service
