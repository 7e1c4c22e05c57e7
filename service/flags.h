// The server's command line.
#pragma once

#include <string>
#include <vector>

#include "service/core.h"
#include "service/rpc/transport.h"

namespace tictactoe::service {

struct Flags {
  std::vector<std::string> words;  // What is not a flag.
  std::string store;
  int store_connections;
  std::string metrics_listen;
  std::string api_key_file;
  absl::Duration drain_delay;
  StoreLimits limits;
  CoreOptions core;
  TransportOptions transport;
};

// Reads the arguments, the environment and the key file, and sets up the log.
absl::StatusOr<Flags> ReadFlags(int argc, char** argv);

absl::StatusOr<ApiKeys> ReadKeys(const std::string& path);

}  // namespace tictactoe::service
