// The commands that this server holds, by when each arrived.
#pragma once

#include <set>
#include <utility>

#include "service/base/mutex.h"
#include "service/game/game_id.h"

namespace tictactoe::service {

// Any thread may call it.
class Arrivals {
  using Entries = std::multiset<std::pair<GameId, absl::Time>>;

 public:
  // Counts one command for as long as it exists.
  class Entry {
   public:
    Entry(Arrivals& arrivals, const GameId& id, absl::Time arrival) : arrivals_(arrivals) {
      const MutexLock lock(arrivals_.mutex_);
      place_ = arrivals_.entries_.emplace(id, arrival);
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      const MutexLock lock(arrivals_.mutex_);
      arrivals_.entries_.erase(place_);
    }

   private:
    Arrivals& arrivals_;
    Entries::iterator place_;
  };

  bool AnyBefore(const GameId& id, absl::Time time) const {
    const MutexLock lock(mutex_);
    const auto first = entries_.lower_bound({id, absl::InfinitePast()});
    return first != entries_.end() && first->first == id && first->second < time;
  }

 private:
  mutable Mutex mutex_;
  Entries entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
