// The turns on which some work has begun, so that it is not begun a second time.
#pragma once

#include <set>
#include <utility>

#include "service/base/mutex.h"
#include "service/game/game.h"

namespace tictactoe::service {

// Any thread may call it.
class TurnSet {
 public:
  // False if the game's turn is in the set already.
  bool Insert(const Game& game) {
    const MutexLock lock(mutex_);
    return turns_.emplace(game.id(), game.next_move_number()).second;
  }

  void Erase(const Game& game) {
    const MutexLock lock(mutex_);
    turns_.erase({game.id(), game.next_move_number()});
  }

 private:
  Mutex mutex_;
  std::set<std::pair<GameId, int>> turns_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
