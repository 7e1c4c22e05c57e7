// The store's parts, side by side. Every backend takes the same path through them. What differs is
// chosen by whoever makes the store: where the connections run, and how much is cached.
#pragma once

#include "service/store/committer.h"
#include "service/store/read_pool.h"

namespace tictactoe::service {

// Destroy it only when no call waits on it, and its executors have stopped.
struct Store {
  Store(const Backend& backend, StoreContext context, size_t cached_games,
        const StoreLimits& limits)
      : context(std::move(context)),
        shared(backend.shared),
        admission(limits),
        cache(cached_games),
        reads(this->context, backend, admission, cache),
        committer(this->context, backend, admission, cache) {}

  // Calls that wait for the store or are being served by it.
  int64_t queued() const { return admission.moves.size() + admission.lists.size(); }

  const StoreContext context;
  const bool shared;  // Whether other servers write to the same database.
  Admission admission;
  Cache cache;
  ReadPool reads;
  Committer committer;
};

}  // namespace tictactoe::service
