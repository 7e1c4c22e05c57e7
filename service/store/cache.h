// Games as this server last wrote them. Where others can write too, they are only guesses.
#pragma once

#include <vector>

#include "service/base/mutex.h"
#include "service/game/game.h"

namespace tictactoe::service {

// A newcomer may displace another game. Only the committer fills it, and a game is out of it during
// its commit, so only another server's commit can leave it behind the database.
class Cache {
 public:
  // With a capacity of 0 it holds nothing, and takes no lock.
  explicit Cache(size_t capacity) : capacity_(capacity), slots_(capacity) {}

  // Null if the game is not here.
  GamePtr Find(const GameId& id) const {
    if (capacity_ == 0) return nullptr;
    const MutexLock lock(mutex_);
    const GamePtr& game = slots_[SlotOf(id)];
    return game && game->id() == id ? game : nullptr;
  }

  void Insert(const GamePtr& game) { Replace(game->id(), game); }
  void Erase(const GameId& id) { Replace(id, nullptr); }

 private:
  size_t SlotOf(const GameId& id) const { return (id.bytes[14] << 8 | id.bytes[15]) % capacity_; }

  void Replace(const GameId& id, GamePtr game) {
    if (capacity_ == 0) return;
    const MutexLock lock(mutex_);
    slots_[SlotOf(id)].swap(game);
  }

  const size_t capacity_;
  mutable Mutex mutex_;
  std::vector<GamePtr> slots_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
