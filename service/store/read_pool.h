// All reading. Lists have a connection of their own, so that a short read never waits behind one.
#pragma once

#include "service/store/admission.h"
#include "service/store/cache.h"
#include "service/store/connection.h"
#include "service/store/listing.h"

namespace tictactoe::service {

// Each read sees every commit that ended before it began. Each can fail with STORE_UNAVAILABLE,
// with LIMIT_REACHED, or because its caller has gone.
class ReadPool {
 public:
  ReadPool(const StoreContext& context, const Backend& backend, Admission& admission,
           const Cache& cache);

  // The game, GAME_NOT_FOUND or GAME_DAMAGED.
  Task<absl::StatusOr<GamePtr>> Load(const Call& call, const GameId& id);
  // The game as this server last wrote it, where another may have changed it since; or null. Nobody
  // may be shown it: it only spares a command its first read.
  GamePtr Guess(const GameId& id) const { return shared_ ? cache_.Find(id) : nullptr; }
  // The last version of a game that has been removed of late, or GAME_NOT_FOUND.
  Task<absl::StatusOr<GamePtr>> LoadRemoved(const Call& call, const GameId& id);
  Task<absl::StatusOr<Page>> List(const Call& call, const ListQuery& query);

  // Runs any other short query, as Connection::Run does.
  template <typename Query>
  Task<std::invoke_result_t<Query, Database&>> Look(const Call& call, Query query) {
    CO_RETURN_IF_ERROR(admission_.moves.CheckSpace(call));
    const WaitingRoom::Place place(admission_.moves);
    co_return co_await reader_.Run(call, std::move(query));
  }

  // The same for a query that may take long, which waits its turn with the lists.
  template <typename Query>
  Task<std::invoke_result_t<Query, Database&>> Search(const Call& call, Query query) {
    CO_RETURN_IF_ERROR(admission_.lists.CheckSpace(call));
    const WaitingRoom::Place place(admission_.lists);
    co_return co_await lister_.Run(call, std::move(query));
  }

 private:
  using Loads = BatchQueue<GameId, GamePtr>;

  absl::Status LoadBatch(Loads::Batch batch);

  const StoreContext& context_;
  Admission& admission_;
  const Cache& cache_;
  const bool shared_;
  Connection reader_;
  Connection lister_;
  Loads loads_;
};

}  // namespace tictactoe::service
