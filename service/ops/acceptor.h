// Accepts connections for a transport. gRPC's own acceptor sets no limit on them, and once it has
// run out of files it never accepts again.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <thread>

#include "service/base/clock.h"
#include "service/base/mutex.h"
#include "service/ops/sockets.h"

namespace tictactoe::service {

// Counts the open connections of all transports together, since they draw on one supply of files.
class ConnectionLimit {
 public:
  // The limit is also kept below that on open files.
  explicit ConnectionLimit(int64_t max_connections);

  // Counts `connection` until it is closed, unless there is no room for it.
  bool Admit(int connection);
  int64_t limit() const;

 private:
  bool HasRoom() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const int64_t max_connections_;
  Mutex mutex_;
  // Each connection, with the inode that tells it from a later use of its descriptor.
  std::map<int, ino_t> connections_ ABSL_GUARDED_BY(mutex_);
  SteadyTime next_recount_ ABSL_GUARDED_BY(mutex_);
};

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
