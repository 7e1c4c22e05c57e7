// The handlers. Each turns a request into work for the core and returns; none blocks.
#pragma once

#include <memory>

#include "service/ops/metrics.h"
#include "service/play/core.h"
#include "service/rpc/api_keys.h"

namespace grpc {
class Service;
}

namespace tictactoe::service {

std::unique_ptr<grpc::Service> NewGameService(Core& core, const ApiKeys& keys, Metrics& metrics,
                                              absl::Duration heartbeat_interval);
std::unique_ptr<grpc::Service> NewAnalysisService(Core& core, const ApiKeys& keys,
                                                  Metrics& metrics);

}  // namespace tictactoe::service
