#include "service/store/read_pool.h"

namespace tictactoe::service {
namespace {

constexpr size_t kMaxLoadsInBatch = 256;

}  // namespace

ReadPool::ReadPool(const StoreContext& context, const Backend& backend, Admission& admission,
                   const Cache& cache)
    : context_(context),
      admission_(admission),
      cache_(cache),
      shared_(backend.shared),
      reader_(context, backend.reader),
      lister_(context, backend.lister),
      loads_(context.clock, reader_.executor(), kMaxLoadsInBatch,
             std::bind_front(&ReadPool::LoadBatch, this)) {}

Task<absl::StatusOr<GamePtr>> ReadPool::Load(const Call& call, const GameId& id) {
  CO_RETURN_IF_ERROR(admission_.moves.CheckSpace(call));
  if (GamePtr game = shared_ ? nullptr : cache_.Find(id)) co_return game;
  const WaitingRoom::Place place(admission_.moves);
  co_return co_await loads_.Submit(call, id);
}

Task<absl::StatusOr<GamePtr>> ReadPool::LoadRemoved(const Call& call, const GameId& id) {
  return Look(call, [id](Database& database) { return database.LoadRemoved(id); });
}

Task<absl::StatusOr<Page>> ReadPool::List(const Call& call, const ListQuery& query) {
  const auto list = [&query](Database& database) { return ListPage(database, query); };
  CO_ASSIGN_OR_RETURN(Page page, co_await Search(call, list));
  for (const absl::Status& damage : page.damage) context_.observer.on_failure(damage);
  co_return page;
}

absl::Status ReadPool::LoadBatch(Loads::Batch batch) {
  absl::InlinedVector<GameId, 8> ids;
  for (const Loads::Request* load : batch) ids.push_back(load->input);
  auto games = reader_.database().Load(ids);
  if (!games.ok()) return reader_.Report(games.status());

  for (size_t i = 0; i < batch.size(); ++i) {
    absl::StatusOr<GamePtr>& game = (*games)[i];
    if (!game.ok() && !absl::IsNotFound(game.status())) context_.observer.on_failure(game.status());
    batch[i]->result = std::move(game);
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::service
