// The operator's HTTP port: /metrics, /livez, /readyz and /trafficz.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

struct MHD_Daemon;

namespace tictactoe::service {

class Probes {
 public:
  // These run on the port's own threads.
  struct Sources {
    std::function<std::string()> metrics;
    std::function<absl::Status()> ready;
    std::function<absl::Status()> deserves_traffic;
  };

  // `address` is HOST:PORT, or a port alone for every address.
  static absl::StatusOr<std::unique_ptr<Probes>> Start(const std::string& address, Sources sources);
  ~Probes();

  int port() const { return port_; }

 private:
  Probes(Sources sources, int port) : sources_(std::move(sources)), port_(port) {}

  Sources sources_;
  const int port_;
  std::vector<MHD_Daemon*> daemons_;
};

}  // namespace tictactoe::service
