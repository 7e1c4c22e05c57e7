// The server's command line.
#pragma once

#include <string>
#include <vector>

#include "service/app/caller_files.h"
#include "service/app/core.h"
#include "service/http/origins.h"
#include "service/rpc/transport.h"

namespace tictactoe::service {

struct Flags {
  std::vector<std::string> words;  // What is not a flag.
  std::optional<std::string> store;
  int store_connections;
  std::string metrics_listen;
  std::string http_listen;
  Origins origins;
  CallerFiles caller_files;
  absl::Duration drain_delay;
  CoreOptions core;
  TransportOptions transport;
};

// Reads the arguments, the environment and the callers' files, and sets up the log.
absl::StatusOr<Flags> ReadFlags(int argc, char** argv);

}  // namespace tictactoe::service
