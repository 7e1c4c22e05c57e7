#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "service/game/game.h"

namespace tictactoe::service {

// A bounded set of games, in which a newcomer may displace another.
class RecentGames {
 public:
  // Null if the game is not here.
  GamePtr Find(const GameId& id) const {
    const std::scoped_lock lock(mutex_);
    const GamePtr& game = slots_[SlotOf(id)];
    return game && game->id() == id ? game : nullptr;
  }

  void Keep(const GamePtr& game) { Replace(game->id(), game); }
  void Forget(const GameId& id) { Replace(id, nullptr); }

 private:
  static constexpr size_t kSlots = 4096;

  static size_t SlotOf(const GameId& id) { return absl::HashOf(id) % kSlots; }

  void Replace(const GameId& id, GamePtr game) {
    const std::scoped_lock lock(mutex_);
    slots_[SlotOf(id)].swap(game);
  }

  mutable std::mutex mutex_;
  std::vector<GamePtr> slots_{kSlots};
};

}  // namespace tictactoe::service
