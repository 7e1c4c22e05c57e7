#include "service/play/game_remover.h"

#include <algorithm>

#include "service/play/secrets.h"
#include "service/store/feeds.h"

namespace tictactoe::service {
namespace {

// A chain is taken to have ended where this many games in a row are gone.
constexpr int kRematchesPerLook = 256;

struct Chain {
  std::vector<GameId> games;
  std::vector<GameId> tombstones;
};

absl::StatusOr<Chain> FindRematches(SqlConnection& sql, const GameId& first) {
  Chain chain;
  ASSIGN_OR_RETURN(chain.tombstones, FindTombstones(sql, {&first, 1}));
  for (GameId id = first;;) {
    std::vector<GameId> ids(kRematchesPerLook);
    for (GameId& next : ids) next = id = RematchIdOf(id);
    ASSIGN_OR_RETURN(const std::vector<int> versions, LoadVersions(sql, ids));
    ASSIGN_OR_RETURN(const std::vector<GameId> tombstones, FindTombstones(sql, ids));
    const size_t games_before = chain.games.size();
    for (size_t i = 0; i < ids.size(); ++i) {
      if (versions[i] != 0) chain.games.push_back(ids[i]);
    }
    chain.tombstones.insert(chain.tombstones.end(), tombstones.begin(), tombstones.end());
    if (chain.games.size() == games_before && tombstones.empty()) return chain;
  }
}

}  // namespace

// The rematches go first, so that a call which is cut short can be repeated. Another may be made
// until the game itself has gone.
Task<absl::Status> GameRemover::Delete(const Call& call, const GameId& id, const Verifier& owner) {
  if (!call.admin) co_return co_await DeleteOne(call, id, owner);
  CO_RETURN_IF_ERROR(co_await DeleteRematchesOf(call, id));
  CO_RETURN_IF_ERROR(co_await DeleteOne(call, id, std::nullopt));
  co_return co_await DeleteRematchesOf(call, id);
}

Task<absl::Status> GameRemover::DeleteRematchesOf(const Call& call, GameId id) {
  const auto find = [id](SqlConnection& sql) { return FindRematches(sql, id); };
  while (true) {
    CO_ASSIGN_OR_RETURN(Chain chain, co_await store_.reads.SlowQuery(call, find));
    const auto hide = [&chain](SqlConnection& sql) {
      return HideTombstones(sql, chain.tombstones);
    };
    if (!chain.tombstones.empty()) CO_RETURN_IF_ERROR(co_await store_.committer.Write(call, hide));
    if (chain.games.empty()) co_return absl::OkStatus();
    std::ranges::reverse(chain.games);
    for (const GameId& rematch : chain.games) {
      const absl::Status status = co_await DeleteOne(call, rematch, std::nullopt);
      if (!absl::IsNotFound(status)) CO_RETURN_IF_ERROR(status);
    }
  }
}

Task<absl::Status> GameRemover::DeleteOne(const Call& call, const GameId& id,
                                          std::optional<Verifier> owner) {
  for (Backoff backoff = recorder_.NewBackoff(call);;) {
    const absl::StatusOr<GamePtr> game = co_await store_.reads.Load(call, id);
    if (absl::IsDataLoss(game.status())) co_return co_await EraseDamaged(call, id, owner);
    CO_RETURN_IF_ERROR(game.status());
    if (owner && (*game)->setup().owner != *owner) co_return NotTheOwner();
    // Its result is put down in the commit that ends it, so a later removal cannot undo that.
    if (owner && (*game)->settings().rated && (*game)->state() == GameState::kInProgress) {
      co_return Refuse(Reason::kGameNotOver, "A rated game can be deleted once it is over.");
    }
    CO_ASSIGN_OR_RETURN(const bool erased, co_await Erase(call, *game));
    if (erased) co_return absl::OkStatus();
    CO_RETURN_IF_ERROR(co_await backoff.Pause());
  }
}

Task<absl::StatusOr<bool>> GameRemover::Erase(const Call& call, GamePtr game) {
  Change change = recorder_.NewChange(call, std::move(game), std::nullopt);
  if (auto tombstone = Bury(*change.before, call.arrival, /*hidden=*/call.admin)) {
    change.riders.writes.push_back(*std::move(tombstone));
  }
  const absl::StatusOr<bool> made = co_await recorder_.Record(call, change);
  ++removals_;
  co_return made;
}

Task<absl::Status> GameRemover::EraseDamaged(const Call& call, const GameId& id,
                                             std::optional<Verifier> owner) {
  const auto find_owner = [&id](SqlConnection& sql) { return FindOwner(sql, id); };
  CO_ASSIGN_OR_RETURN(const std::optional<Verifier> stored,
                      co_await store_.reads.Query(call, find_owner));
  if (!stored) co_return GameNotFound();
  if (owner && *owner != *stored) co_return NotTheOwner();
  const auto erase = [&](SqlConnection& sql) {
    return service::EraseDamaged(sql, id, *stored, call.arrival);
  };
  CO_RETURN_IF_ERROR(co_await store_.committer.Write(call, erase));
  ++removals_;
  store_.context.cache.Erase(id);
  hub_.End(id, GameNotFound());
  hub_.WakeFeed(FeedOf(*stored));
  co_return absl::OkStatus();
}

}  // namespace tictactoe::service
