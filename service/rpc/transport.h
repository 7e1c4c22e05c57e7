// How the server listens: its address, TLS, and the limits and timers of its connections.
#pragma once

#include <string>

#include "absl/time/time.h"

namespace grpc {
class ServerBuilder;
}

namespace tictactoe::service {

struct TransportOptions {
  std::string listen = "127.0.0.1:50051";
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  int64_t memory_quota_mib = 4096;
  absl::Duration max_connection_age = absl::Minutes(10);
  absl::Duration max_connection_idle = absl::Minutes(5);
  int max_calls_per_connection = 10'000;
  int64_t max_connections = 1'000'000;
};

// Sets the limits and timers. The address and TLS are left to the caller.
void ConfigureTransport(const TransportOptions& options, grpc::ServerBuilder& builder);

}  // namespace tictactoe::service
