// All reading. Slow queries have a connection of their own, so that a short one never waits behind
// them.
#pragma once

#include "service/store/context.h"
#include "service/store/listings.h"
#include "service/store/tombstones.h"

namespace tictactoe::service {

// Each read sees every commit that ended before it began. Each can fail with STORE_UNAVAILABLE,
// with LIMIT_REACHED, or because its caller has gone.
class ReadPool {
 public:
  ReadPool(StoreContext& context, const Database& database);

  // The game, GAME_NOT_FOUND or GAME_DAMAGED.
  Task<absl::StatusOr<GamePtr>> Load(const Call& call, const GameId& id);
  // The game as this server last wrote it, where another may have changed it since; or null. Nobody
  // may be shown it: it only spares a command its first read.
  GamePtr Guess(const GameId& id) const { return shared_ ? context_.cache.Find(id) : nullptr; }
  Task<absl::StatusOr<std::optional<Tombstone>>> LoadRemoved(const Call& call, const GameId& id);
  Task<absl::StatusOr<Page>> List(const Call& call, const ListQuery& query);

  // These run any other query, as SqlWorker::Run does.
  template <typename Work>
  auto Query(const Call& call, Work work) {
    return Run(reader_, context_.quick_queue, call, std::move(work));
  }
  template <typename Work>
  auto SlowQuery(const Call& call, Work work) {
    return Run(slow_reader_, context_.slow_queue, call, std::move(work));
  }

 private:
  using Loads = BatchQueue<GameId, GamePtr>;

  template <typename Work>
  static Task<std::invoke_result_t<Work, SqlConnection&>> Run(SqlWorker& worker, FairShare& queue,
                                                              const Call& call, Work work) {
    FairShare::Holding place;
    CO_RETURN_IF_ERROR(StoreContext::Admit(queue, call, place));
    co_return co_await worker.Run(call, std::move(work), place.backlog());
  }

  absl::Status LoadBatch(Loads::Batch batch);

  StoreContext& context_;
  const bool shared_;
  SqlWorker reader_;
  SqlWorker slow_reader_;
  Loads loads_;
};

}  // namespace tictactoe::service
