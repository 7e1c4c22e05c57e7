// The operator's port: /metrics, /livez, /readyz and /trafficz.
#pragma once

#include <functional>

#include "absl/status/status.h"
#include "service/base/task.h"

namespace tictactoe::service {

class Socket;

// These run on the port's own thread, so that no load on the API holds them up.
struct Probes {
  std::function<std::string()> metrics;
  std::function<absl::Status()> ready;
  std::function<absl::Status()> deserves_traffic;
};

// An HttpServer::Handler, given its probes. It answers one request, also past the limit.
Task<> ServeProbes(const Probes& probes, Socket& socket, const absl::Status& admission);

}  // namespace tictactoe::service
