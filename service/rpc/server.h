// The gRPC server: our two services, reflection and health.
#pragma once

#include <memory>
#include <vector>

#include "service/api/api.h"
#include "service/rpc/transport.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace tictactoe::service {

class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(Api& api, const Clock& clock,
                                                       const TransportOptions& options);

  // Lets calls in flight finish, and cancels whatever is left after a short grace. End the watches
  // first, or they will use up the grace.
  ~Server();

  int port() const { return port_; }
  // What grpc.health.v1 answers.
  void SetServing(bool serving);

 private:
  Server() = default;

  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

}  // namespace tictactoe::service
