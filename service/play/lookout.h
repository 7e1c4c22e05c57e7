// Looks at the store for what this server did not do itself: other replicas' changes to watched
// games, and the store's going away.
#pragma once

#include <atomic>
#include <thread>

#include "service/store/store.h"
#include "service/watch/hub.h"

namespace tictactoe::service {

class Lookout {
 public:
  Lookout(Store& store, Hub& hub, absl::Duration poll_interval);

  // Rereads the game now, if anyone watches it. The poll finds the change anyway, but later.
  void Hint(const GameId& id);
  void Stop();

  // As of the last poll.
  bool store_is_up() const { return up_; }
  Totals totals() const { return {games_, bot_games_}; }

 private:
  absl::Status Poll();

  Store& store_;
  Hub& hub_;
  std::atomic<bool> up_ = true;
  std::atomic<int64_t> games_ = 0;
  std::atomic<int64_t> bot_games_ = 0;
  std::jthread thread_;
};

}  // namespace tictactoe::service
