// What players do in the fault run and in the simulation: link devices, play, sign out and leave.
#pragma once

#include <functional>

#include "absl/status/status.h"
#include "service/base/task.h"
#include "tests/robustness/history.h"
#include "tictactoe/v1/player_service.pb.h"

namespace tictactoe::testing {

// Real servers or simulated ones. A task may go on on any thread.
class Stage {
 public:
  using Message = google::protobuf::Message;
  // Gives whether to go on.
  using Listener = std::function<bool(const v1::WatchPlayerResponse&)>;

  virtual ~Stage() = default;

  // Repeats the call until it gets an answer that repeating would not change.
  virtual service::Task<absl::Status> Settle(const Message& request, Message& response) = 0;
  // Opens one stream on any replica, and ends when that does.
  virtual service::Task<> WatchPlayer(const std::string& token, const Listener& listener) = 0;
  virtual service::Task<> Sleep(absl::Duration span) = 0;
  virtual Moment now() const = 0;
};

// Adds one life to `history`, or a failure. `name` must be no other life's.
service::Task<> LiveALife(Stage& stage, std::string name, History& history);

}  // namespace tictactoe::testing
