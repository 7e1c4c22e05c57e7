// A fresh store of each kind.
#pragma once

#include "service/store/backends/memory.h"
#include "service/store/backends/postgres.h"
#include "service/store/backends/sqlite.h"
#include "service/store/listing.h"
#include "tests/service/games.h"
#include "tests/support/postgres.h"

namespace tictactoe::service {

inline Change Insertion(const Game& game) { return {nullptr, Share(game)}; }
inline Change Removal(const Game& game) { return {Share(game), nullptr}; }
inline Change Step(const Game& game, const Command& command) {
  return {Share(game), Share(Then(game, command))};
}

class StoreTest : public ::testing::TestWithParam<std::string> {
 protected:
  Backend Open() {
    if (GetParam() == "memory") return OpenMemory();
    if (GetParam() == "sqlite") return OpenSqlite(folder_ / "games.db").value();
    testing::Postgres& postgres = testing::Postgres::Shared();
    return OpenPostgres(postgres.Url(postgres.NewDatabase()), 2).value();
  }

  Database& db() { return *backend_.writers.front(); }
  bool Commit(const Change& change) { return db().Commit({&change, 1}).value()[0]; }
  Game Insert(Game game) {
    EXPECT_TRUE(Commit(Insertion(game)));
    return game;
  }
  Game Update(const Game& game, const Command& command) {
    const Change change = Step(game, command);
    EXPECT_TRUE(Commit(change));
    return *change.after;
  }
  absl::StatusOr<GamePtr> Load(const Game& game) {
    return backend_.reader->Load({&game.id(), 1}).value()[0];
  }
  size_t Claim(DueKind kind, absl::Duration after, int limit = 10) {
    return db()
        .Claim(kind, kStart + after, kStart + after + absl::Seconds(3), limit)
        .value()
        .games.size();
  }

  // Pages to the end, calling `between` after each page.
  std::vector<GameId> ListAll(
      ListQuery query, const std::function<void()>& between = [] {}) {
    std::vector<GameId> ids;
    do {
      const Page page = ListPage(*backend_.reader, query).value();
      EXPECT_LE(std::ssize(page.games), query.size);
      for (const GamePtr& game : page.games) ids.push_back(game->id());
      query.from = page.next ? ReadPageToken(WritePageToken(*page.next)) : std::nullopt;
      between();
    } while (query.from);
    return ids;
  }

  testing::Scratch folder_;
  Backend backend_ = Open();
};

}  // namespace tictactoe::service
