#include "service/api/status_message.h"

#include <google/protobuf/util/time_util.h>

#include "google/rpc/error_details.pb.h"
#include "service/game/refusal.h"

namespace tictactoe::service {

google::rpc::Status ToMessage(const absl::Status& status) {
  google::rpc::Status message;
  message.set_code(status.raw_code());
  message.set_message(std::string(status.message()));
  google::rpc::ErrorInfo info;
  info.set_domain("tictactoe");
  info.set_reason(ReasonName(status));
  for (const auto& [name, value] : FactsOf(status)) (*info.mutable_metadata())[name] = value;
  if (!info.reason().empty()) message.add_details()->PackFrom(info);
  if (const std::optional<absl::Duration> delay = RetryDelayOf(status)) {
    google::rpc::RetryInfo retry;
    *retry.mutable_retry_delay() =
        google::protobuf::util::TimeUtil::NanosecondsToDuration(absl::ToInt64Nanoseconds(*delay));
    message.add_details()->PackFrom(retry);
  }
  return message;
}

}  // namespace tictactoe::service
