// The line that --log_level=debug writes for each call.
#pragma once

#include "service/api/exchange.h"
#include "service/base/call.h"

namespace tictactoe::service {

void LogCall(const google::protobuf::MethodDescriptor& rpc, const Call& call,
             const Exchange& exchange, const absl::Status& status, std::chrono::nanoseconds took);

}  // namespace tictactoe::service
