// Accepts connections in gRPC's place. gRPC sets no limit on them, and once it has run out of files
// it never accepts again.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <thread>

#include "service/base/clock.h"
#include "service/ops/sockets.h"

namespace tictactoe::service {

class Acceptor {
 public:
  struct Options {
    int64_t max_connections;
    // Owns the connection from then on. Both run on the acceptor's thread.
    std::function<void(int listener, int connection)> hand_over;
    std::function<void()> on_refusal;
  };

  Acceptor(Sockets sockets, Options options)
      : sockets_(std::move(sockets)), options_(std::move(options)) {}
  // Stops listening.
  ~Acceptor();

  void Start();

 private:
  void Serve(const std::stop_token& stop);
  void AcceptOne(int listener);
  bool HasRoom();

  const Sockets sockets_;
  const Options options_;
  // Each connection handed over, with the inode that tells it from a later use of its descriptor.
  std::map<int, ino_t> connections_;
  SteadyTime next_recount_;
  std::jthread thread_;
};

}  // namespace tictactoe::service
