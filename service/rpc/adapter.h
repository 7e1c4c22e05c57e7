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

// The status to end a call with. A refusal's reason also goes into a trailer of `context`.
grpc::Status ToGrpc(const absl::Status& status, grpc::CallbackServerContext& context);

// As Exchange::header.
std::string HeaderOf(const grpc::ServerContextBase& context, std::string_view name);
// The IP address at the other end of the call's connection.
std::string AddressOf(const grpc::ServerContextBase& context);

}  // namespace tictactoe::service
