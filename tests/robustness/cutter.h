// A loopback proxy for PostgreSQL that can lose the news of a commit.
#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "tests/support/process.h"

namespace tictactoe::testing {

class Cutter {
 public:
  explicit Cutter(int postgres_port);
  ~Cutter();

  int port() const { return port_; }

  // Closes the next connection that commits a change, in place of passing on the reply. False if
  // none does.
  bool CutAfterACommit();

 private:
  void Relay(int server, const std::stop_token& stop);

  const int postgres_port_;
  const int port_ = FreePort();
  const int listener_;
  std::atomic<bool> armed_ = false;
  std::jthread acceptor_;
};

}  // namespace tictactoe::testing
