// How the server listens: its address, TLS, and the limits and timers of its connections.
#pragma once

#include <string>

#include "absl/status/status.h"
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
  int max_calls_per_connection = 10'000;
};

// Finds what gRPC would fail on without giving a cause, or only at the first connection.
absl::Status CheckTransport(const TransportOptions& options);

// `port` is set when the server starts.
void ConfigureTransport(const TransportOptions& options, grpc::ServerBuilder& builder, int& port);

// Whether every address that HOST:PORT stands for is on this machine alone.
bool IsLoopback(const std::string& address);

}  // namespace tictactoe::service
