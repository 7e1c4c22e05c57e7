// One conformance suite, on every backend.
#include "service/store/store.h"

#include <latch>

#include "service/store/encoding.h"
#include "service/store/listing.h"
#include "service/store/memory.h"
#include "service/store/postgres.h"
#include "service/store/sqlite.h"
#include "tests/service/games.h"
#include "tests/support/postgres.h"

namespace tictactoe::service {
namespace {

using absl::Seconds;
using ::testing::ElementsAre;

class StoreTest : public ::testing::TestWithParam<std::string> {
 protected:
  Backend Open() {
    if (GetParam() == "memory") return OpenMemory();
    if (GetParam() == "sqlite") return OpenSqlite(folder_ / "games.db").value();
    testing::Postgres& postgres = testing::Postgres::Shared();
    return OpenPostgres(postgres.Url(postgres.NewDatabase()), 2).value();
  }

  Database& db() { return *backend_.writers.front(); }
  bool Commit(Write::Kind kind, const Game& game) {
    return db().Commit(std::vector<Write>{{kind, Share(game)}}).value()[0];
  }
  Game Insert(Game game) {
    EXPECT_TRUE(Commit(Write::kInsert, game));
    return game;
  }
  Game Update(const Game& game, const Command& command) {
    Game next = Then(game, command);
    EXPECT_TRUE(Commit(Write::kUpdate, next));
    return next;
  }
  absl::StatusOr<GamePtr> Load(const Game& game) {
    return backend_.reader->Load({&game.id(), 1}).value()[0];
  }
  size_t Claim(Chore chore, absl::Duration after, int limit = 10) {
    return db()
        .Claim(chore, kStart + after, kStart + after + Seconds(3), limit)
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

INSTANTIATE_TEST_SUITE_P(All, StoreTest, ::testing::Values("memory", "sqlite", "postgres"),
                         [](const auto& one) { return one.param; });

TEST_P(StoreTest, AGameComesBackWhole) {
  Game game = NewGame({testing::kMostBoards,
                       {Seat{"Zoë'); --", false, 3}, Seat{"O", true}},
                       {{5, 5}},
                       {Seconds(60), Seconds(1), Seconds(30)},
                       {{"k", std::string("a\0b", 3)}}},
                      kStart, "request");
  game.set_retention(Seconds(9));
  game = Update(Insert(game), Join{kOPass, {"李雷", Secret(7)}, {}});
  game = Update(game, FirstLegalMove(game));
  const GamePtr loaded = Load(game).value();
  EXPECT_EQ(EncodeGame(*loaded), EncodeGame(game));
  EXPECT_EQ(loaded->settings(), game.settings());
  EXPECT_EQ(loaded->position(), game.position());
  EXPECT_EQ(loaded->turn_deadline(), game.turn_deadline());
  EXPECT_EQ(loaded->name(Mark::kO), "李雷");
  EXPECT_EQ(SeatOfToken(*loaded, Secret(7)), Mark::kO);
  EXPECT_EQ(ReasonName(Load(NewGame()).status()), "GAME_NOT_FOUND");
  EXPECT_THAT(db().Versions(std::vector{game.id(), NewGameId(), game.id()}).value(),
              ElementsAre(3, 0, 3));
}

TEST_P(StoreTest, AWriteNeedsTheVersionThatItRead) {
  const Game first = Insert(NewGame({.labels = {{"a", "b"}}}));
  const Game second = Update(first, MakeMove{kXPass, 0, 5});
  EXPECT_FALSE(Commit(Write::kUpdate, Then(first, Resign{kXPass})));
  EXPECT_FALSE(Commit(Write::kErase, first));
  EXPECT_FALSE(Commit(Write::kInsert, first));
  EXPECT_THAT(ListAll({kOwnerKey, {GameState::kInProgress}, {{"a", "b"}}}),
              ElementsAre(first.id()));
  EXPECT_TRUE(Commit(Write::kErase, second));
  EXPECT_FALSE(Commit(Write::kUpdate, Then(second, Resign{kXPass})));
  for (const std::string& index :
       {IndexesOf(first)[0], IndexesOf(first)[1], StateIndex(kOwnerKey, GameState::kFinished)}) {
    EXPECT_THAT(db().Scan({&index, 1}, {INT64_MAX, {}}, 9).value(), ElementsAre());
  }
}

TEST_P(StoreTest, AConflictDoesNotFailItsNeighbours) {
  Insert(NewGame({}, kStart, "taken"));
  std::vector<Write> writes = {{Write::kInsert, Share(NewGame({}, kStart, "taken"))},
                               {Write::kInsert, Share(NewGame({}, kStart, "free"))},
                               {Write::kUpdate, Share(Then(NewGame(), Resign{kXPass}))},
                               {Write::kUpdate, Share(Then(Insert(NewGame()), Resign{kXPass}))}};
  const std::set<GameId> expected = {writes[1].game->id(), writes[3].game->id()};
  std::ranges::sort(writes, {}, [](const Write& write) { return write.game->id(); });
  const std::vector<bool> made = db().Commit(writes).value();
  for (size_t i = 0; i < writes.size(); ++i)
    EXPECT_EQ(made[i], expected.contains(writes[i].game->id()));
}

TEST_P(StoreTest, ARequestIdIsOneOwnersUntilTheGameGoes) {
  const Game game = Insert(NewGame({}, kStart, "r"));
  EXPECT_TRUE(Commit(Write::kInsert, NewGame({}, kStart, "r", Secret(4))));
  EXPECT_EQ(db().FindRequest(kOwnerKey, "r").value()->id(), game.id());
  EXPECT_TRUE(Commit(Write::kErase, game));
  EXPECT_EQ(db().FindRequest(kOwnerKey, "r").value(), nullptr);
  EXPECT_TRUE(Commit(Write::kInsert, NewGame({}, kStart, "r")));
}

TEST_P(StoreTest, TotalsFollowEveryWrite) {
  const auto totals = [&] {
    return std::pair(db().Count().value().games, db().Count().value().bot_games);
  };
  const Settings with_bot = {.seats = {Seat{"X"}, Seat{"O", false, 1}}};
  const Game resigned = Insert(NewGame(with_bot));
  const Game erased = Insert(NewGame(with_bot));
  Insert(NewGame());
  EXPECT_EQ(totals(), std::pair(3L, 2L));
  Update(resigned, Resign{kXPass});
  EXPECT_EQ(totals(), std::pair(3L, 1L));
  Commit(Write::kErase, erased);
  EXPECT_EQ(totals(), std::pair(2L, 0L));
}

TEST_P(StoreTest, AClaimIsALeaseThatACommitClearsAndATimeoutIgnores) {
  const Seat bot = {"", false, 1};
  const Game game =
      Insert(NewGame({.seats = {bot, bot}, .time_control = {.per_move = Seconds(4)}}));
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(0)), 1);
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(0)), 0);
  Update(game, FirstLegalMove(game));
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(0)), 1);
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(2)), 0);
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(3)), 1);
  EXPECT_EQ(db().Claim(Chore::kPlay, kStart, kStart, 1).value().next_due, kStart + Seconds(4));
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(4)), 1);
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(4)), 1);
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(7)), 1);
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(7)), 0) << "a game that nobody can end leaves the front";
}

TEST_P(StoreTest, ExpiryIsClaimedInBatchesAndApartFromPlay) {
  for (int i = 0; i < 5; ++i) {
    Game game = NewGame();
    game.set_retention(Seconds(i));  // The first is kept for ever.
    Insert(game);
  }
  EXPECT_EQ(Claim(Chore::kExpire, Seconds(0)), 0);
  EXPECT_EQ(Claim(Chore::kPlay, Seconds(9)), 0);
  EXPECT_EQ(Claim(Chore::kExpire, Seconds(9), 3), 3);
  EXPECT_EQ(Claim(Chore::kExpire, Seconds(9), 3), 1);
}

TEST_P(StoreTest, ListingAgreesWithAPlainFilter) {
  Random random(5);
  std::map<ListKey, Game, std::greater<>> games;
  for (int i = 0; i < 150; ++i) {
    const Labels labels = {{"a", std::to_string(random.Below(2))},
                           {"b", std::to_string(random.Below(12))}};
    Game game = Insert(NewGame({.seats = {Seat{"X"}, Seat{"O", true}}, .labels = labels},
                               kStart - Seconds(random.Below(40)), "", Secret(3 + i % 5 / 4)));
    if (random.Below(4) > 0) game = Update(game, Join{kOPass, {"", Secret(7)}, {}});
    if (game.version() == 2 && random.Below(2) > 0) game = Update(game, Resign{kXPass});
    games.emplace(ListKey::Of(game), game);
  }
  for (const std::set<GameState>& states : std::vector<std::set<GameState>>{
           {}, {GameState::kWaiting}, {GameState::kInProgress, GameState::kFinished}}) {
    for (const Labels& labels :
         std::vector<Labels>{{}, {{"a", "1"}}, {{"a", "0"}, {"b", "7"}}, {{"c", ""}}}) {
      std::vector<GameId> expected;
      for (const auto& [key, game] : games) {
        if (game.setup().owner == kOwnerKey && (states.empty() || states.contains(game.state())) &&
            std::ranges::includes(game.settings().labels, labels)) {
          expected.push_back(key.id);
        }
      }
      for (const int size : {3, 50})
        EXPECT_EQ(ListAll({kOwnerKey, states, labels, size}), expected);
    }
  }
}

TEST_P(StoreTest, PagingStaysExactWhileGamesComeChangeAndGo) {
  Random random(9);
  std::vector<Game> doomed;
  std::vector<Game> lasting;
  const auto make = [&] { return Insert(NewGame({}, kStart - Seconds(random.Below(20)))); };
  for (int i = 0; i < 40; ++i) {
    doomed.push_back(make());
    lasting.push_back(make());
  }
  size_t pages = 0;
  const std::vector<GameId> listed = ListAll({.owner = kOwnerKey, .size = 4}, [&] {
    Commit(Write::kErase, doomed.at(pages));
    Update(lasting.at(pages++), Resign{kXPass});
    make();
  });
  EXPECT_EQ(std::set(listed.begin(), listed.end()).size(), listed.size());
  for (const Game& game : lasting) EXPECT_THAT(listed, ::testing::Contains(game.id()));
}

TEST_P(StoreTest, GamesCopyInAndOutAndASecondCopyAddsNothing) {
  const Backend source = OpenMemory();
  for (int i = 0; i < 300; ++i) {
    ASSERT_TRUE(
        source.reader
            ->Commit(std::vector<Write>{{Write::kInsert, Share(Then(NewGame(), Resign{kOPass}))}})
            .ok());
  }
  EXPECT_EQ(CopyGames(*source.reader, db()).value(), 300);
  EXPECT_EQ(CopyGames(*source.reader, db()).value(), 0);
  EXPECT_EQ(CopyGames(db(), *OpenMemory().reader).value(), 300);
  EXPECT_EQ(ListAll({kOwnerKey, {GameState::kFinished}}).size(), 300);
}

TEST_P(StoreTest, WritesThatQueueShareACommitAndOneAGameWins) {
  const Game contested = Insert(NewGame());
  backend_.writers.resize(1);
  backend_.instant = false;
  std::vector<size_t> batches;
  Store store(std::move(backend_),
              {.on_commit = [&](size_t writes, absl::Duration) { batches.push_back(writes); }});
  std::atomic<int> made = 0;
  const Done<bool> count = [&](const absl::StatusOr<bool>& result) {
    made += result.value() ? 1 : 0;
  };
  // Queued from the connection's own thread, so that none can start early.
  store.Load(contested.id(), [&](const absl::StatusOr<GamePtr>&) {
    for (int i = 0; i < 20; ++i) store.Commit({Write::kInsert, Share(NewGame())}, count);
    for (int cell = 1; cell <= 3; ++cell)
      store.Commit({Write::kUpdate, Share(Then(contested, MakeMove{kXPass, 0, cell}))}, count);
  });
  store.Drain();
  EXPECT_EQ(made, 21);
  EXPECT_THAT(batches, ElementsAre(21, 1, 1));
}

TEST_P(StoreTest, ALoadSeesWhatTheLastCommitLeft) {
  Store store(std::move(backend_), {});
  const Game first = NewGame();
  const auto record_after = [&](Write::Kind kind, const Game& game) {
    store.Commit({kind, Share(game)}, [](const absl::StatusOr<bool>&) {});
    store.Drain();
    std::string seen;
    store.Load(first.id(), [&](const absl::StatusOr<GamePtr>& loaded) {
      seen = loaded.ok() ? WriteRecord((*loaded)->Moves()) : ReasonName(loaded.status());
    });
    store.Drain();
    return seen;
  };
  const Game second = Then(first, MakeMove{kXPass, 0, 5});
  const Game third = Then(second, MakeMove{kOPass, 0, 1});
  EXPECT_EQ(record_after(Write::kInsert, first), "");
  EXPECT_EQ(record_after(Write::kUpdate, second), "5");
  EXPECT_EQ(record_after(Write::kUpdate, Then(first, MakeMove{kXPass, 0, 9})), "5");
  EXPECT_EQ(record_after(Write::kUpdate, third), "5 1");
  EXPECT_EQ(record_after(Write::kErase, third), "GAME_NOT_FOUND");
}

TEST(StoreQueue, RefusesAtOnceWhenFullAndThenRecovers) {
  const testing::Scratch folder;
  Store store(OpenSqlite(folder / "games.db").value(), {.max_queued = 3});
  std::latch release(1);
  std::string reason;
  for (int i = 0; i < 3; ++i)
    store.Load({}, [&](const absl::StatusOr<GamePtr>&) { release.wait(); });
  store.Load({}, [&](const absl::StatusOr<GamePtr>& game) { reason = ReasonName(game.status()); });
  EXPECT_EQ(reason, "LIMIT_REACHED");
  release.count_down();
  store.Drain();
  store.Load({}, [&](const absl::StatusOr<GamePtr>& game) { reason = ReasonName(game.status()); });
  store.Drain();
  EXPECT_EQ(reason, "GAME_NOT_FOUND");
}

TEST(StoreQueue, ABacklogOfQueriesTakesNoRoomFromMoves) {
  const testing::Scratch folder;
  std::latch release(1);
  Store store(OpenSqlite(folder / "games.db").value(), {.max_queued = 2});
  std::atomic<int> refused = 0;
  for (int i = 0; i < 3; ++i) {
    store.Query<int>([&](Database&) { return release.wait(), 0; },
                     [&](const absl::StatusOr<int>& result) { refused += result.ok() ? 0 : 1; });
  }
  std::promise<std::string> reason;
  store.Load({}, [&](const absl::StatusOr<GamePtr>& game) {
    reason.set_value(ReasonName(game.status()));
  });
  EXPECT_EQ(reason.get_future().get(), "GAME_NOT_FOUND");
  EXPECT_EQ(refused, 1);
  release.count_down();
  store.Drain();
}

TEST(Encoding, ANewerFormatAndDamageAreRefused) {
  std::string bytes = EncodeGame(Then(NewGame(), MakeMove{kXPass, 0, 5}));
  for (size_t size = 0; size < 120; ++size) EXPECT_FALSE(DecodeGame(bytes.substr(0, size)).ok());
  EXPECT_FALSE(DecodeGame(bytes.substr(0, bytes.size() - 1)).ok());
  bytes[1] = 2;
  EXPECT_THAT(std::string(DecodeGame(bytes).status().message()), ::testing::HasSubstr("newer"));
}

TEST(PageToken, AnyChangeIsRefused) {
  const std::string token = WritePageToken({123456, GameId{{1, 2, 3}}});
  ASSERT_TRUE(ReadPageToken(token));
  for (size_t i = 0; i < token.size(); ++i) {
    std::string changed = token;
    changed[i] = changed[i] == '1' ? '2' : '1';
    EXPECT_FALSE(ReadPageToken(changed)) << changed;
    EXPECT_FALSE(ReadPageToken(token.substr(0, i)));
  }
}

}  // namespace
}  // namespace tictactoe::service
