// Recent versions of games as WatchGame sends them, so that a crowd of watchers shares one encoding
// for each transport.
#pragma once

#include <array>
#include <map>

#include "service/api/exchange.h"
#include "service/base/mutex.h"
#include "service/game/game.h"

namespace tictactoe::service {

// The WatchGameResponse for `version`, which is no later than `newest`.
Bytes EncodeVersion(const Game& newest, int version, Encoder encoder);
// The WatchGameResponse that says that there has been nothing since `version`.
Bytes EncodeHeartbeat(int version, absl::Time now, Encoder encoder);

// Any thread may call it.
class EventCache {
 public:
  // As EncodeVersion.
  Bytes Encode(const Game& newest, int version, Encoder encoder);

 private:
  struct Key {
    GameId id;
    int version = 0;
    absl::Time time;   // Tells apart the two events that one version can have across a restore.
    size_t seats = 0;  // A hash that changes when a player is renamed or erased.

    friend bool operator==(const Key&, const Key&) = default;
  };

  struct Slot {
    Mutex mutex;
    Key key ABSL_GUARDED_BY(mutex);
    std::map<Encoder, Bytes> encodings ABSL_GUARDED_BY(mutex);
  };

  std::array<Slot, 256> slots_;
};

}  // namespace tictactoe::service
