#include "service/store/read_pool.h"

namespace tictactoe::service {
namespace {

constexpr size_t kMaxLoadsInBatch = 256;

}  // namespace

ReadPool::ReadPool(StoreContext& context, const Database& database)
    : context_(context),
      shared_(database.shared),
      reader_(context.loops.Add(), database.reader, context.reporter()),
      slow_reader_(context.loops.Add(), database.slow_reader, context.reporter()),
      loads_(reader_.loop(), kMaxLoadsInBatch, std::bind_front(&ReadPool::LoadBatch, this)) {}

Task<absl::StatusOr<GamePtr>> ReadPool::Load(const Call& call, const GameId& id) {
  if (GamePtr game = shared_ ? nullptr : context_.cache.Find(id)) co_return game;
  FairShare::Holding place;
  CO_RETURN_IF_ERROR(StoreContext::Admit(context_.quick_queue, call, place));
  co_return co_await loads_.Submit(call, id, place.backlog());
}

Task<absl::StatusOr<std::optional<Tombstone>>> ReadPool::LoadRemoved(const Call& call,
                                                                     const GameId& id) {
  return Query(call, [id](SqlConnection& sql) { return LoadTombstone(sql, id); });
}

Task<absl::StatusOr<Page>> ReadPool::List(const Call& call, const ListQuery& query) {
  const auto list = [&](SqlConnection& sql) {
    return ListPage(sql, query, context_.options.retention);
  };
  CO_ASSIGN_OR_RETURN(Page page, co_await SlowQuery(call, list));
  for (const absl::Status& damage : page.damage) context_.options.on_failure(damage);
  co_return page;
}

absl::Status ReadPool::LoadBatch(Loads::Batch batch) {
  absl::InlinedVector<GameId, 8> ids;
  for (const Loads::Request* load : batch) ids.push_back(load->input);
  auto games = LoadGames(reader_.connection(), ids, context_.options.retention);
  if (!games.ok()) return context_.Report(games.status());

  for (size_t i = 0; i < batch.size(); ++i) {
    const absl::StatusOr<GamePtr>& game = (*games)[i];
    batch[i]->result = game.ok() ? game : context_.Report(game.status());
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::service
