// The games on which some work is under way, so that it is not started a second time.
#pragma once

#include <set>
#include <utility>

#include "service/base/mutex.h"
#include "service/game/game.h"

namespace tictactoe::service {

// Each turn of a game counts apart. Any thread may call it.
class UnderWay {
 public:
  // False if the work has begun already.
  bool Begin(const Game& game) {
    const MutexLock lock(mutex_);
    return turns_.emplace(game.id(), game.next_move_number()).second;
  }

  void End(const Game& game) {
    const MutexLock lock(mutex_);
    turns_.erase({game.id(), game.next_move_number()});
  }

 private:
  Mutex mutex_;
  std::set<std::pair<GameId, int>> turns_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
