// Every way into the server: gRPC, HTTP and the operator's probes.
#pragma once

#include <atomic>
#include <memory>

#include "service/app/flags.h"
#include "service/http/connection.h"
#include "service/http/server.h"

namespace tictactoe::service {

class Server;

// Its life, in order: Prepare; Open; Drain.
class Listeners {
 public:
  explicit Listeners(const Flags& flags);
  ~Listeners();

  // Takes the ports and checks the TLS files, so that either can fail before the store is touched.
  absl::Status Prepare();
  absl::Status Open(Core& core, Metrics& metrics);
  // Call it often, to keep the certificates and gRPC's health service current.
  void Refresh();
  // Winds the core down, and returns when every call has ended.
  void Drain();

 private:
  void OpenHttp(Metrics& metrics);
  void OpenProbes(Metrics& metrics);

  const Flags& flags_;
  Core* core_ = nullptr;
  Sockets grpc_sockets_;
  Sockets http_sockets_;
  Sockets probe_sockets_;
  std::unique_ptr<Certificates> certificates_;
  bool serving_ = false;
  std::atomic<bool> draining_ = false;
  ConnectionLimit limit_;
  ConnectionLimit probe_limit_{32};
  std::optional<HttpServer> probes_;
  std::unique_ptr<Server> grpc_;
  std::optional<HttpServer> http_;
};

}  // namespace tictactoe::service
