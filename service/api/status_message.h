// A refusal as both transports send it.
#pragma once

#include "absl/status/status.h"
#include "google/rpc/status.pb.h"

namespace tictactoe::service {

// Its details are an ErrorInfo with the reason and the facts, and a RetryInfo if it has a delay.
google::rpc::Status ToMessage(const absl::Status& status);

}  // namespace tictactoe::service
