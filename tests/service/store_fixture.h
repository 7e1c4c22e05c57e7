// A fresh store of each kind.
#pragma once

#include "service/store/batch_writer.h"
#include "service/store/due.h"
#include "service/store/listings.h"
#include "service/store/outages.h"
#include "service/store/tombstones.h"
#include "tests/service/games.h"
#include "tests/service/replica.h"
#include "tests/support/postgres.h"

namespace tictactoe::service {

// With a stated time, each game keeps the one that it was stored with.
inline const Retention kAsStored = {.stated = Retention::kForEver};

inline Change Insertion(const Game& game) { return {nullptr, Share(game)}; }
inline Change Removal(const Game& game) { return {Share(game), nullptr}; }
inline Change Burial(const Game& game) {
  Change change = Removal(game);
  change.riders.writes.push_back(Bury(game, kStart, /*hidden=*/false).value());
  return change;
}
inline Change Step(const Game& game, const Command& command) {
  return {Share(game), Share(Then(game, command))};
}

class StoreTest : public ::testing::TestWithParam<std::string> {
 protected:
  Database Open() {
    if (GetParam() == "memory") return OpenStore("memory");
    if (GetParam() == "sqlite") return OpenStore("sqlite:" + folder_ / "games.db");
    testing::Postgres& postgres = testing::Postgres::Shared();
    return OpenStore(postgres.Url(postgres.NewDatabase()), 2);
  }

  SqlConnection& db() { return *database_.writers.front(); }
  bool Commit(const Change& change) {
    const Change* const one = &change;
    return BatchWriter(db()).Commit({&one, 1}).value()[0];
  }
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
    return LoadGames(*database_.reader, {&game.id(), 1}, kAsStored).value()[0];
  }
  // Null if it has no tombstone.
  GamePtr LoadRemoved(const Game& game) {
    return LoadTombstone(db(), game.id()).value().value_or(Tombstone()).game;
  }
  size_t Claim(DueKind kind, absl::Duration after, int limit = 10) {
    return DueQueue(kind, kAsStored)
        .Claim(db(), kStart + after, absl::Seconds(3), limit)
        .value()
        .games.size();
  }
  int64_t CountRows(const std::string& table) {
    return IntegerOf(db().Query({"SELECT count(*) FROM " + table}).value()[0][0]);
  }

  // Pages to the end, calling `between` after each page.
  std::vector<GameId> ListAll(
      ListQuery query, const std::function<void()>& between = [] {}) {
    std::vector<GameId> ids;
    do {
      const Page page = ListPage(*database_.reader, query, kAsStored).value();
      EXPECT_LE(std::ssize(page.games), query.size);
      for (const GamePtr& game : page.games) ids.push_back(game->id());
      query.from = page.next ? ReadPageToken(WritePageToken(*page.next)) : std::nullopt;
      between();
    } while (query.from);
    return ids;
  }

  testing::Scratch folder_;
  Database database_ = Open();
};

}  // namespace tictactoe::service
