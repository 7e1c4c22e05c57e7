// Listening sockets, for an address as an operator writes it: HOST:PORT, with [] round an IPv6
// host.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/base/descriptor.h"

namespace tictactoe::service {

struct Sockets {
  std::vector<Descriptor> descriptors;  // One for each of the host's addresses. None blocks.
  int port = 0;                         // The same for all, also where any port was asked for.
};

// Each of 0.0.0.0 and [::] stands for every address of both families.
absl::StatusOr<Sockets> Listen(const std::string& address);

// Whether every address that HOST:PORT stands for is on this machine alone.
bool IsLoopback(const std::string& address);

}  // namespace tictactoe::service
