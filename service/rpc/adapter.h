// Offers the API's methods over gRPC. It has no logic, and names no RPC.
#pragma once

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>

#include <memory>
#include <string_view>

#include "service/api/api.h"

namespace tictactoe::service {

std::unique_ptr<grpc::Service> NewGrpcService(const google::protobuf::ServiceDescriptor& service,
                                              Api& api, const Clock& clock);

// A refusal's reason goes in a google.rpc.ErrorInfo.
grpc::Status ToGrpc(const absl::Status& status);

// That header's value. Empty if there is none.
std::string_view AuthorizationOf(const grpc::ServerContextBase& context);

}  // namespace tictactoe::service
