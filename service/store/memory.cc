#include "service/store/memory.h"

#include <algorithm>
#include <mutex>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"

namespace tictactoe::service {
namespace {

struct Tables {
  struct Row {
    GamePtr game;
    absl::Time due_at;
  };

  std::mutex mutex;
  absl::flat_hash_map<GameId, Row> games;
  absl::flat_hash_map<std::string, GameId> requests;
  absl::flat_hash_map<std::string, absl::btree_set<ListKey, std::greater<>>> indexes;
  std::array<absl::btree_set<std::pair<absl::Time, GameId>>, 2> due;
  int64_t bot_games = 0;
};

class MemoryDatabase final : public Database {
 public:
  explicit MemoryDatabase(std::shared_ptr<Tables> tables) : tables_(std::move(tables)) {}

  absl::StatusOr<std::vector<absl::StatusOr<GamePtr>>> Load(std::span<const GameId> ids) override {
    const std::scoped_lock lock(tables_->mutex);
    std::vector<absl::StatusOr<GamePtr>> games;
    for (const GameId& id : ids) {
      const Tables::Row* row = Find(id);
      games.push_back(row ? absl::StatusOr<GamePtr>(row->game) : GameNotFound());
    }
    return games;
  }

  absl::StatusOr<std::vector<int>> Versions(std::span<const GameId> ids) override {
    const std::scoped_lock lock(tables_->mutex);
    std::vector<int> versions;
    for (const GameId& id : ids) {
      const Tables::Row* row = Find(id);
      versions.push_back(row ? row->game->version() : 0);
    }
    return versions;
  }

  absl::StatusOr<GamePtr> FindRequest(const Verifier& owner,
                                      const std::string& request_id) override {
    const std::scoped_lock lock(tables_->mutex);
    const auto found = tables_->requests.find(owner.ToBytes() + request_id);
    return found == tables_->requests.end() ? nullptr : tables_->games.at(found->second).game;
  }

  absl::StatusOr<std::vector<bool>> Commit(std::span<const Write> writes) override {
    const std::scoped_lock lock(tables_->mutex);
    std::vector<bool> made;
    for (const Write& write : writes) made.push_back(Apply(write));
    return made;
  }

  absl::StatusOr<std::vector<ListKey>> Scan(std::span<const std::string> indexes,
                                            const ListKey& from, int limit) override {
    const std::scoped_lock lock(tables_->mutex);
    std::vector<ListKey> keys;
    for (const std::string& name : indexes) {
      const auto index = tables_->indexes.find(name);
      if (index == tables_->indexes.end()) continue;
      auto key = index->second.lower_bound(from);
      for (int n = 0; n < limit && key != index->second.end(); ++n) keys.push_back(*key++);
    }
    std::ranges::sort(keys, std::greater<>());
    keys.resize(std::min<size_t>(keys.size(), limit));
    return keys;
  }

  absl::StatusOr<Claimed> Claim(Chore chore, absl::Time now, absl::Time lease_end,
                                int limit) override {
    const std::scoped_lock lock(tables_->mutex);
    const auto& due = tables_->due[static_cast<size_t>(chore)];
    Claimed claimed;
    for (const auto& [time, id] : due) {
      if (time > now || std::ssize(claimed.games) == limit) break;
      claimed.games.emplace_back(tables_->games.at(id).game);
    }
    for (const auto& game : claimed.games) {
      const absl::Time deadline = (*game)->turn_deadline();
      const bool stuck = deadline <= now - (lease_end - now);
      Schedule(tables_->games.at((*game)->id()), stuck ? lease_end : std::min(lease_end, deadline));
    }
    if (!due.empty()) claimed.next_due = due.begin()->first;
    return claimed;
  }

  absl::StatusOr<Totals> Count() override {
    const std::scoped_lock lock(tables_->mutex);
    return Totals{std::ssize(tables_->games), tables_->bot_games};
  }

  absl::StatusOr<std::vector<GamePtr>> Dump(const GameId& after, int limit) override {
    const std::scoped_lock lock(tables_->mutex);
    std::vector<GamePtr> games;
    for (const auto& [id, row] : tables_->games) {
      if (id > after) games.push_back(row.game);
    }
    std::ranges::sort(games, {}, &Game::id);
    games.resize(std::min<size_t>(games.size(), limit));
    return games;
  }

 private:
  static std::string RequestKey(const Game& game) {
    return game.setup().owner.ToBytes() + game.setup().request_id;
  }

  Tables::Row* Find(const GameId& id) {
    const auto found = tables_->games.find(id);
    return found == tables_->games.end() ? nullptr : &found->second;
  }

  bool Apply(const Write& write) {
    const Game& game = *write.game;
    Tables::Row* row = Find(game.id());
    if (write.kind == Write::kInsert) {
      if (row != nullptr) return false;
      if (!game.setup().request_id.empty() &&
          !tables_->requests.emplace(RequestKey(game), game.id()).second) {
        return false;
      }
      row = &(tables_->games[game.id()] = {nullptr, absl::InfiniteFuture()});
    } else if (row == nullptr ||
               row->game->version() != game.version() - (write.kind == Write::kUpdate ? 1 : 0)) {
      return false;
    }

    const bool reindex = write.kind != Write::kUpdate || row->game->state() != game.state();
    if (row->game) {
      Schedule(*row, absl::InfiniteFuture());
      if (reindex) Unindex(*row->game);
    }
    if (write.kind == Write::kErase) {
      tables_->requests.erase(RequestKey(game));
      tables_->games.erase(game.id());
      return true;
    }
    row->game = write.game;
    Schedule(*row, DueWork(game).second);
    if (reindex) {
      for (const std::string& name : IndexesOf(game))
        tables_->indexes[name].insert(ListKey::Of(game));
      tables_->bot_games += IsBotGame(game) ? 1 : 0;
    }
    return true;
  }

  void Unindex(const Game& game) {
    for (const std::string& name : IndexesOf(game)) {
      auto& index = tables_->indexes[name];
      index.erase(ListKey::Of(game));
      if (index.empty()) tables_->indexes.erase(name);
    }
    tables_->bot_games -= IsBotGame(game) ? 1 : 0;
  }

  void Schedule(Tables::Row& row, absl::Time due_at) {
    auto& due = tables_->due[static_cast<size_t>(DueWork(*row.game).first)];
    if (row.due_at != absl::InfiniteFuture()) due.erase({row.due_at, row.game->id()});
    row.due_at = due_at;
    if (row.due_at != absl::InfiniteFuture()) due.emplace(row.due_at, row.game->id());
  }

  const std::shared_ptr<Tables> tables_;
};

}  // namespace

Backend OpenMemory() {
  const auto tables = std::make_shared<Tables>();
  Backend backend = {.reader = std::make_unique<MemoryDatabase>(tables), .instant = true};
  backend.writers.push_back(std::make_unique<MemoryDatabase>(tables));
  return backend;
}

}  // namespace tictactoe::service
