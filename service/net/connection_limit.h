// Counts the open connections of all transports together, since they draw on one supply of files.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>

#include "service/base/fair_share.h"

namespace tictactoe::service {

// At the limit, a newcomer takes the place of a connection from the peer that has most.
class ConnectionLimit {
 public:
  // The limit is also kept below that on open files.
  explicit ConnectionLimit(int64_t max_connections) : max_connections_(max_connections) {}

  // Counts `connection` until it is closed, unless there is no room for it.
  bool Admit(int connection);
  int64_t limit() const;

 private:
  struct Counted {
    explicit Counted(int descriptor);
    bool is_open() const;

    const int descriptor;
    const ino_t inode;  // Tells the connection from a later use of its descriptor.
    FairShare::Holding place;
    std::stop_source eviction;
    const std::stop_callback<std::function<void()>> on_eviction;
  };

  void ForgetClosed() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const int64_t max_connections_;
  FairShare places_{max_connections_};
  Mutex mutex_;
  std::map<int, Counted> connections_ ABSL_GUARDED_BY(mutex_);
  SteadyTime next_recount_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
