// Which failures are worth another attempt, and the waits between attempts.
#pragma once

#include <grpcpp/support/status.h>

#include <atomic>

#include "clients/src/channel.h"

namespace tictactoe::client {

// It keeps the reason, for ReasonOf, and how long the server asks the caller to wait.
absl::Status FromGrpc(const grpc::Status& status);
absl::Status WithReason(absl::Status status, const std::string& reason);

// What all of one client's calls have seen of the server.
struct Contact {
  std::atomic<bool> answered = false;
  std::atomic<bool> lost = false;
};

// For one call.
class Backoff {
 public:
  Backoff(const Options& options, const Channel& channel, Contact& contact)
      : options_(options), channel_(channel), contact_(contact) {}

  // Says that the server has answered.
  void Reset();
  // Waits and returns true if `status` is worth another attempt. With `await_room`, so is any
  // limit.
  bool Retry(const absl::Status& status, const std::stop_token& stop, bool await_room = false);

 private:
  static constexpr absl::Duration kFirstDelay = absl::Milliseconds(20);

  void Note(const absl::Status& status);

  const Options& options_;
  const Channel& channel_;
  Contact& contact_;
  absl::Duration delay_ = kFirstDelay;
  absl::Time failing_since_ = absl::InfiniteFuture();
};

}  // namespace tictactoe::client
