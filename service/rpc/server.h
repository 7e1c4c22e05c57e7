// The gRPC server: our two services, reflection and health.
#pragma once

#include <memory>
#include <vector>

#include "service/rpc/services.h"
#include "service/rpc/transport.h"

namespace grpc {
class Server;
}

namespace tictactoe::service {

struct ServerOptions {
  TransportOptions transport;
  ApiKeys keys;
  absl::Duration heartbeat_interval = absl::Seconds(15);
};

class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(Core& core, Metrics& metrics,
                                                       const ServerOptions& options);

  // Ends the watches, lets calls in flight finish, and cancels whatever is left after a short
  // grace.
  ~Server();

  int port() const { return port_; }
  // What grpc.health.v1 answers.
  void SetServing(bool serving);

 private:
  Server(Core& core, ApiKeys keys);

  Core& core_;
  const ApiKeys keys_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

}  // namespace tictactoe::service
