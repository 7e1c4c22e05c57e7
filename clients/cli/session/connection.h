// The client's one connection, and word of its loss and return.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "tictactoe/client/client.h"

namespace tictactoe::cli {

class Connection {
 public:
  // Any thread that makes a call may run it.
  using Listener = std::function<void(bool lost)>;

  explicit Connection(const client::Options& options)
      : server_(options.server), client_(Patient(options)) {}

  client::Client& client() { return client_; }
  const std::string& server() const { return server_; }
  bool lost() const { return lost_; }

  // Returns the listener that it replaces, which is not run again. Either may be empty.
  Listener Listen(Listener listener) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(listener_, std::move(listener));
  }

 private:
  // Quick to say that there is no server, and slow to give up on one that is restarting.
  client::Options Patient(client::Options options) {
    options.first_patience = absl::Milliseconds(500);
    options.patience = absl::Minutes(10);
    options.on_connection = [this](const absl::Status& status) {
      const std::scoped_lock lock(mutex_);
      lost_ = !status.ok();
      if (listener_) listener_(lost_);
    };
    return options;
  }

  const std::string server_;
  std::mutex mutex_;
  Listener listener_;
  std::atomic<bool> lost_ = false;
  client::Client client_;
};

inline std::string DescribeConnection(bool lost) {
  return lost ? "Lost the server; reconnecting..." : "Reconnected.";
}

}  // namespace tictactoe::cli
