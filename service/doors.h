// Every way into the server: gRPC, HTTP and the operator's probes.
#pragma once

#include <csignal>
#include <memory>
#include <optional>

#include "service/flags.h"
#include "service/ops/certificates.h"
#include "service/ops/sockets.h"

namespace tictactoe::service {

class Doors {
 public:
  // Takes the ports and checks the TLS files, so that either can fail before the store is touched.
  static absl::StatusOr<Doors> Prepare(const Flags& flags);

  // Opens the doors, once. Returns when SIGTERM or SIGINT has come and every call has ended.
  // `signals` are those two and SIGHUP, and are blocked in every thread.
  absl::Status Serve(const Flags& flags, Core& core, Metrics& metrics, const sigset_t& signals);

 private:
  Sockets grpc_sockets_;
  Sockets http_sockets_;
  std::unique_ptr<Certificates> certificates_;
};

}  // namespace tictactoe::service
