// The gRPC server: our services, reflection and health.
#pragma once

#include <memory>
#include <optional>

#include "service/api/api.h"
#include "service/rpc/transport.h"

namespace tictactoe::service {

// For one thread.
class Server {
 public:
  // Takes the port and checks the TLS files, so that either can fail before the store is touched.
  static absl::StatusOr<std::unique_ptr<Server>> Prepare(const TransportOptions& options);
  ~Server();

  absl::Status Start(Api& api, const Clock& clock, Metrics& metrics);
  // Lets calls in flight finish, and cancels whatever is left after a short grace. End the watches
  // first, or they will use up the grace.
  void Stop();

  int port() const;
  // What grpc.health.v1 answers.
  void SetServing(bool serving);
  // Takes up renewed files, at most once a second. Unfit ones are logged, and the last good stay.
  void RereadTlsFiles();

 private:
  struct Parts;

  explicit Server(std::unique_ptr<Parts> parts);

  const std::unique_ptr<Parts> parts_;
};

}  // namespace tictactoe::service
