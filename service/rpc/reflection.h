// Server reflection. gRPC's own keeps a thread for each stream, and grpcurl keeps its stream open
// for as long as it watches a game.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "service/api/api.h"

namespace tictactoe::service {

// It needs a key as any call does.
std::unique_ptr<grpc::Service> NewReflectionService(Api& api);

}  // namespace tictactoe::service
