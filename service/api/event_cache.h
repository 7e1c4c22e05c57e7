// Recent versions of games as WatchGame sends them, so that a crowd of watchers shares one
// encoding.
#pragma once

#include <array>

#include "service/api/exchange.h"
#include "service/base/mutex.h"
#include "service/game/game.h"

namespace tictactoe::service {

// Any thread may call it.
class EventCache {
 public:
  // The WatchGameResponse for `version`, which is no later than `newest`.
  Bytes Encode(const Game& newest, int version, Encoder encoder);

 private:
  struct Key {
    GameId id;
    int version = 0;
    absl::Time time;  // Tells apart the two events that one version can have across a restore.
    Encoder encoder = nullptr;

    friend bool operator==(const Key&, const Key&) = default;
  };

  struct Slot {
    Mutex mutex;
    Key key ABSL_GUARDED_BY(mutex);
    Bytes bytes ABSL_GUARDED_BY(mutex);
  };

  std::array<Slot, 256> slots_;
};

// The WatchGameResponse that says that there has been nothing since `version`.
Bytes EncodeHeartbeat(int version, absl::Time now, Encoder encoder);

}  // namespace tictactoe::service
