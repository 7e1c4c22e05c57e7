#include "service/rpc/method.h"

#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "service/ops/log.h"

namespace tictactoe::service {

absl::Status CheckKey(const ApiKeys& keys, const grpc::ServerContextBase& context) {
  if (keys.empty()) return absl::OkStatus();
  const auto header = context.client_metadata().find("authorization");
  if (header == context.client_metadata().end()) return keys.Check("");
  return keys.Check({header->second.data(), header->second.size()});
}

SteadyTime AnswerBy(const grpc::ServerContextBase& context, std::chrono::milliseconds longest) {
  using std::chrono::milliseconds;
  const auto left = context.deadline() - std::chrono::system_clock::now();
  const auto margin = std::min<std::chrono::nanoseconds>(left / 4, milliseconds(250));
  return std::chrono::steady_clock::now() +
         std::min<std::chrono::nanoseconds>(left - margin, longest);
}

grpc::Status Method::End(const absl::Status& status, SteadyTime start) const {
  record_(status.code(), std::chrono::steady_clock::now() - start);
  if (IsLogged(Level::kDebug)) {
    Log(Level::kDebug, "call ended",
        {{"method", name_},
         {"code", absl::StatusCodeToString(status.code())},
         {"detail", std::string(status.message())}});
  }
  if (status.ok()) return grpc::Status::OK;

  google::rpc::Status details;
  details.set_code(status.raw_code());
  details.set_message(std::string(status.message()));
  google::rpc::ErrorInfo info;
  info.set_domain("tictactoe");
  info.set_reason(ReasonName(status));
  if (!info.reason().empty()) details.add_details()->PackFrom(info);
  return {static_cast<grpc::StatusCode>(status.code()), details.message(),
          details.SerializeAsString()};
}

}  // namespace tictactoe::service
