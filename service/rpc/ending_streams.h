// Bounds the streams that have ended but are not yet freed.
//
// gRPC frees a stream on a thread that a flood of new ones can keep busy for seconds, while the
// peer may already open another. Holding back the ends stops the flood, since a peer may have only
// so many streams open.
#pragma once

#include <deque>
#include <functional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "service/base/mutex.h"

namespace tictactoe::service {

// Any thread may call it. Peers are counted apart, so one that has stalled holds up no other.
class EndingStreams {
 public:
  static constexpr int kMostForAPeer = 256;

  // Runs `finish` now, or else once another of the peer's streams has been freed.
  void End(const std::string& peer, std::function<void()> finish) {
    {
      const MutexLock lock(mutex_);
      Peer& state = peers_[peer];
      if (state.unfreed == kMostForAPeer) {
        state.held.push_back(std::move(finish));
        return;
      }
      ++state.unfreed;
    }
    finish();
  }

  // Once for each End, after its `finish` has run.
  void Freed(const std::string& peer) {
    std::function<void()> next;
    {
      const MutexLock lock(mutex_);
      Peer& state = peers_[peer];
      if (state.held.empty()) {
        if (--state.unfreed == 0) peers_.erase(peer);
        return;
      }
      next = std::move(state.held.front());
      state.held.pop_front();
    }
    next();
  }

 private:
  struct Peer {
    int unfreed = 0;
    std::deque<std::function<void()>> held;
  };

  Mutex mutex_;
  absl::flat_hash_map<std::string, Peer> peers_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
