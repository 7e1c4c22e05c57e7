// The line that --log_level=debug writes for each call.
#pragma once

#include "service/api/exchange.h"
#include "service/base/call.h"

namespace tictactoe::service {

void LogCall(const google::protobuf::MethodDescriptor& rpc, const Call& call,
             const Exchange& exchange, const absl::Status& status, std::chrono::nanoseconds took);

// For each use of an admin's powers, before it is made. `subject` is the id of a game or a player,
// if the call names one.
void LogAdminAct(const Call& call, std::string_view method, const std::string& subject = "");

}  // namespace tictactoe::service
