// Accepts connections for a transport. gRPC's own acceptor sets no limit on them, and once it has
// run out of files it never accepts again.
#pragma once

#include <functional>
#include <thread>

#include "service/net/connection_limit.h"
#include "service/net/sockets.h"

namespace tictactoe::service {

class Acceptor {
 public:
  // Both run on the acceptor's thread.
  struct Options {
    std::function<void(int listener, Descriptor connection)> hand_over;
    std::function<void(Descriptor connection)> refuse;
  };

  Acceptor(Sockets sockets, ConnectionLimit& limit, Options options)
      : sockets_(std::move(sockets)), limit_(limit), options_(std::move(options)) {}
  // Stops listening.
  ~Acceptor();

  void Start();

 private:
  void Serve(const std::stop_token& stop);
  void AcceptOne(int listener);

  const Sockets sockets_;
  ConnectionLimit& limit_;
  const Options options_;
  std::jthread thread_;
};

}  // namespace tictactoe::service
