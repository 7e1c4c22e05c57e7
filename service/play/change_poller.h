// Finds in the store what this server has not been told: other replicas' changes to watched games,
// and changes of its own whose answer was lost.
#pragma once

#include <atomic>

#include "service/base/background.h"
#include "service/store/store.h"
#include "service/watch/hub.h"

namespace tictactoe::service {

class ChangePoller {
 public:
  ChangePoller(Background& background, Store& store, Hub& hub, absl::Duration poll_interval)
      : background_(background), store_(store), hub_(hub), poll_interval_(poll_interval) {}

  // Goes on until the background is stopped. While the store cannot be read, it ends every watch,
  // since a silent stream would say that nothing has happened.
  void Start() { background_.Spawn(Serve()); }
  // Looks at a game or a feed that may have changed, without waiting for a poll. It never blocks.
  void Hint(const GameId& id);

  // Both as of the last poll.
  bool store_is_readable() const { return store_is_readable_; }
  Totals totals() const { return {games_, bot_games_}; }

 private:
  Task<> Serve();
  Task<absl::Status> Poll(const Call& call);
  Task<> Reload(GameId id);

  Background& background_;
  Store& store_;
  Hub& hub_;
  const absl::Duration poll_interval_;
  int64_t failed_commits_seen_ = 0;
  std::atomic<bool> store_is_readable_ = true;
  std::atomic<int64_t> games_ = 0;
  std::atomic<int64_t> bot_games_ = 0;
};

}  // namespace tictactoe::service
