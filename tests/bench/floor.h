// The do-nothing server that ours is measured against: gRPC's callback API with our settings.
#pragma once

#include "tests/support/process.h"

namespace tictactoe::bench {

// Answers every unary call with `reply_bytes`. It sends as much to each watcher on arrival and on
// every MakeMove.
void ServeFloor(const std::string& address, size_t reply_bytes);

// ServeFloor in a process of its own.
struct Floor {
  explicit Floor(size_t reply_bytes);

  const std::string address = "127.0.0.1:" + std::to_string(testing::FreePort());
  testing::Process process;
};

}  // namespace tictactoe::bench
