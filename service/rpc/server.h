// The gRPC server: our services, reflection and health.
#pragma once

#include <memory>
#include <optional>

#include "service/api/api.h"
#include "service/net/acceptor.h"
#include "service/net/certificates.h"
#include "service/rpc/transport.h"

namespace tictactoe::service {

// For one thread.
class Server {
 public:
  // `certificates` is null for plain text. Nothing is accepted until Start.
  Server(TransportOptions options, Sockets sockets, const Certificates* certificates);
  ~Server();

  absl::Status Start(Api& api, const Clock& clock, Metrics& metrics, ConnectionLimit& limit);
  // Has every caller connect anew, and so find another replica, before a Stop that is `notice`
  // away. Open calls run on. Whoever comes back here is served, and sent away again.
  void SendCallersAway(absl::Duration notice);
  // Lets calls in flight finish, and cancels whatever is left after a short grace. End the watches
  // first, or they will use up the grace.
  void Stop();

  // What grpc.health.v1 answers.
  void SetServing(bool serving);

 private:
  struct Parts;

  const std::unique_ptr<Parts> parts_;
};

}  // namespace tictactoe::service
