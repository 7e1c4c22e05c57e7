// One stream's place in a game. Catching up, resuming and following live are all the same step:
// send the next version if the game has it.
#pragma once

#include <mutex>

#include "service/watch/hub.h"

namespace tictactoe::service {

class Cursor : public Watcher {
 public:
  // `from_version` 0 starts at whatever version Start is given.
  Cursor(Hub& hub, const GameId& id, int from_version, std::chrono::nanoseconds heartbeat_interval);

  // Takes the game as loaded after the cursor was added to the hub.
  void Start(const absl::StatusOr<GamePtr>& loaded);
  // Reports on the last Send or SendHeartbeat.
  void OnSent(bool delivered);

  void OnGame(const GamePtr& game) final;
  // Versions already known are sent first.
  void OnEnd(const absl::Status& why) final;
  void OnAlarm() final;

 private:
  // Only one of these is outstanding at a time, and nothing follows Close. They run under the
  // cursor's lock, so they must not call back into it.
  virtual void Send(const Game& newest, int version) = 0;
  virtual void SendHeartbeat(int version) = 0;
  virtual void Close(const absl::Status& status) = 0;

  // The only caller of those three.
  void Advance(bool heartbeat_due = false);
  void Keep(const GamePtr& game);

  enum class Phase : uint8_t { kLoading, kIdle, kSending, kClosed };

  Hub& hub_;
  const std::chrono::nanoseconds heartbeat_interval_;
  std::mutex mutex_;
  Phase phase_ = Phase::kLoading;
  int next_version_;
  GamePtr newest_;
  absl::Status end_;
  SteadyTime quiet_since_;
};

}  // namespace tictactoe::service
