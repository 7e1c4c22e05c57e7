// The games in a database, for callers that must not block.
#pragma once

#include "service/store/committer.h"
#include "service/store/read_pool.h"

namespace tictactoe::service {

// Destroy it only when no call waits on it, and its loops have stopped.
struct Store {
  // Adds a loop for each connection.
  Store(Loops& loops, const Database& database, const StoreOptions& options)
      : shared(database.shared),
        context(loops, options),
        reads(context, database),
        committer(context, database) {}

  const Retention& retention() const { return context.options.retention; }
  // Calls that wait for the store or are being served by it.
  int64_t queued() const { return context.quick_queue.used() + context.slow_queue.used(); }

  const bool shared;  // Whether other servers write to the same database.
  StoreContext context;
  ReadPool reads;
  Committer committer;
};

}  // namespace tictactoe::service
