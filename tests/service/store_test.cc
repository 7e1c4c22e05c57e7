// One conformance suite, on every kind of store.
#include "service/store/store.h"

#include "service/sql/survey.h"
#include "service/store/encoding.h"
#include "service/store/listings.h"
#include "tests/service/replica.h"
#include "tests/service/store_fixture.h"

namespace tictactoe::service {
namespace {

using absl::Seconds;
using ::testing::ElementsAre;

// A store whose loops run only when the test says so.
struct SteppedStore {
  SteppedStore(const Database& database, const StoreOptions& options)
      : store(loops, database, options) {}

  // Runs all that is queued, and gives the result of `task`.
  template <typename T>
  T Finish(Task<T> task) {
    std::future<T> result = Launch(std::move(task));
    Drain();
    return result.get();
  }
  void Drain() {
    while (std::ranges::any_of(loops.all(), &Loop::Step)) {
    }
  }

  static inline const Clock kClock;
  const Call call;
  Loops loops{kClock};
  Store store;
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
  game = Update(Insert(game), Join{kOSecret, {"李雷", Secret(7)}, {}});
  game = Update(game, FirstLegalMove(game));
  const GamePtr loaded = Load(game).value();
  EXPECT_EQ(EncodeGame(*loaded), EncodeGame(game));
  EXPECT_EQ(loaded->settings(), game.settings());
  EXPECT_EQ(loaded->position(), game.position());
  EXPECT_EQ(loaded->turn_deadline(), game.turn_deadline());
  EXPECT_EQ(loaded->name(Mark::kO), "李雷");
  EXPECT_EQ(SeatOfToken(*loaded, Secret(7)), Mark::kO);
  EXPECT_EQ(ReasonName(Load(NewGame()).status()), "GAME_NOT_FOUND");
  EXPECT_THAT(LoadVersions(db(), std::vector{game.id(), NewGameId(), game.id()}).value(),
              ElementsAre(3, 0, 3));
}

TEST_P(StoreTest, AWriteNeedsTheVersionThatItRead) {
  const Game first = Insert(NewGame({.labels = {{"a", "b"}}}));
  const Game second = Update(first, MakeMove{kXSecret, 0, 5});
  EXPECT_FALSE(Commit(Step(first, Resign{kXSecret})));
  EXPECT_FALSE(Commit(Removal(first)));
  EXPECT_FALSE(Commit(Insertion(first)));
  EXPECT_THAT(ListAll({kOwnerKey, {GameState::kInProgress}, {{"a", "b"}}}),
              ElementsAre(first.id()));
  EXPECT_TRUE(Commit(Removal(second)));
  EXPECT_FALSE(Commit(Step(second, Resign{kXSecret})));
  EXPECT_EQ(CountRows("listings"), 0);
}

TEST_P(StoreTest, AGuessedWriteNeedsTheWholeGameThatItGuessed) {
  const Game start = Insert(NewGame({.feed = true}));
  const Game stored = Update(start, FirstLegalMove(start));
  const Game lost_in_a_restore = Then(start, FirstLegalMove(start), kStart + Seconds(1));
  for (const Game& guess : {lost_in_a_restore, stored}) {
    Change change = Step(guess, FirstLegalMove(guess));
    change.guessed = true;
    change.feed_time = kStart;
    EXPECT_EQ(Commit(change), guess.events() == stored.events());
  }
  EXPECT_EQ(ReadFeed(db(), FeedOf(kOwnerKey), {}, 10).value().size(), 1);
}

TEST_P(StoreTest, AConflictDoesNotFailItsNeighbours) {
  Insert(NewGame({}, kStart, "taken"));
  std::vector<Change> changes = {
      Insertion(NewGame({}, kStart, "taken")), Insertion(NewGame({}, kStart, "free")),
      Step(NewGame(), Resign{kXSecret}), Step(Insert(NewGame()), Resign{kXSecret})};
  const std::set<GameId> expected = {changes[1].id(), changes[3].id()};
  std::ranges::sort(changes, {}, &Change::id);
  std::vector<const Change*> batch;
  batch.reserve(changes.size());
  for (const Change& change : changes) batch.push_back(&change);
  const std::vector<bool> made = BatchWriter(db()).Commit(batch).value();
  for (size_t i = 0; i < changes.size(); ++i)
    EXPECT_EQ(made[i], expected.contains(changes[i].id()));
}

TEST_P(StoreTest, ARequestIdIsOneOwnersUntilTheGameGoes) {
  const Game game = Insert(NewGame({}, kStart, "r"));
  EXPECT_TRUE(Commit(Insertion(NewGame({}, kStart, "r", Secret(4)))));
  EXPECT_EQ(FindRequest(db(), kOwnerKey, "r", kAsStored).value()->id(), game.id());
  EXPECT_TRUE(Commit(Removal(game)));
  EXPECT_EQ(FindRequest(db(), kOwnerKey, "r", kAsStored).value(), nullptr);
  EXPECT_TRUE(Commit(Insertion(NewGame({}, kStart, "r"))));
}

TEST_P(StoreTest, TotalsFollowEveryWrite) {
  const auto totals = [&] {
    return std::pair(CountGames(db()).value().games, CountGames(db()).value().bot_games);
  };
  const Settings with_bot = {.seats = {Seat{"X"}, Seat{"O", false, 1}}};
  const Game resigned = Insert(NewGame(with_bot));
  const Game erased = Insert(NewGame(with_bot));
  Insert(NewGame());
  EXPECT_EQ(totals(), std::pair(3L, 2L));
  Update(resigned, Resign{kXSecret});
  EXPECT_EQ(totals(), std::pair(3L, 1L));
  Commit(Removal(erased));
  EXPECT_EQ(totals(), std::pair(2L, 0L));
}

TEST_P(StoreTest, AClaimIsALeaseThatACommitClearsAndATimeoutIgnores) {
  const Seat bot = {"", false, 1};
  const Game game =
      Insert(NewGame({.seats = {bot, bot}, .time_control = {.per_move = Seconds(4)}}));
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(0)), 1);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(0)), 0);
  Update(game, FirstLegalMove(game));
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(0)), 1);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(2)), 0);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(3)), 1);
  EXPECT_EQ(DueQueue(DueKind::kPlay, kAsStored).Claim(db(), kStart, Seconds(0), 1).value().next_due,
            kStart + Seconds(4));
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(4)), 1);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(4)), 1);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(7)), 1);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(7)), 0) << "a game that nobody can end leaves the front";
}

TEST_P(StoreTest, ATombstoneIsOnlyForLoadRemovedAndOnlyForAWhile) {
  const Game game = Update(Insert(NewGame()), Resign{kXSecret});
  EXPECT_FALSE(Commit(Burial(game.At(1))));
  EXPECT_EQ(LoadRemoved(game), nullptr);
  EXPECT_TRUE(Commit(Burial(game)));
  EXPECT_FALSE(Load(game).ok());
  ASSERT_TRUE(PurgeTombstones(db(), kStart + kTombstoneLife).ok());
  EXPECT_EQ(LoadRemoved(game)->version(), 2);
  ASSERT_TRUE(PurgeTombstones(db(), kStart + kTombstoneLife + Seconds(1)).ok());
  EXPECT_EQ(LoadRemoved(game), nullptr);
}

TEST_P(StoreTest, ARematchIsMadeOnceEvenIfItIsRemoved) {
  const Game first = Then(NewGame({.allow = {.rematch = true}}), Resign{kXSecret});
  const Game rematch = Insert(DecideRematch(first, kXSecret, NewGameId(), kStart).value());
  EXPECT_FALSE(
      Commit(Insertion(DecideRematch(first, kOSecret, rematch.id(), kStart + Seconds(1)).value())));
  EXPECT_THAT(ListAll({kOwnerKey}), ElementsAre(rematch.id()));
  EXPECT_TRUE(Commit(Burial(rematch)));
  EXPECT_FALSE(Commit(Insertion(rematch)));
  EXPECT_FALSE(Load(rematch).ok());
  EXPECT_EQ(CountGames(db()).value().games, 0);
  EXPECT_THAT(ListAll({kOwnerKey}), ElementsAre());
}

TEST_P(StoreTest, GamesWithAClockAreFoundWhileItRuns) {
  const auto indexed = [&] {
    SqlRow place;
    return NextGamesInPlay(db(), place, 9)->size();
  };
  Insert(NewGame());
  Game game = Insert(NewGame({.seats = {Seat{"X"}, Seat{"O", true}},
                              .time_control = {.per_move = Seconds(9), .forgive_outages = true}}));
  EXPECT_EQ(indexed(), 0);
  game = Update(game, Join{kOSecret, {"", Secret(7)}, {}});
  EXPECT_EQ(indexed(), 1);
  Update(game, Resign{kXSecret});
  EXPECT_EQ(indexed(), 0);
}

TEST_P(StoreTest, AGapBetweenCheckInsIsAnOutageUnlessTheClockWasWrong) {
  const auto outages_after = [&](int seconds) {
    std::vector<std::pair<int64_t, int64_t>> spans;
    const std::vector<Outage> outages =
        CommitCheckIn(db(), {kStart + Seconds(seconds), kStart}).value().outages;
    spans.reserve(outages.size());
    for (const auto& [began, ended] : outages) {
      spans.emplace_back(absl::ToInt64Seconds(began - kStart),
                         absl::ToInt64Seconds(ended - kStart));
    }
    return spans;
  };
  for (const int seconds : {0, 2, 1, 4}) EXPECT_THAT(outages_after(seconds), ElementsAre());
  EXPECT_THAT(outages_after(7), ElementsAre(std::pair(4, 7)));
  EXPECT_THAT(outages_after(9000), ElementsAre(std::pair(4, 7), std::pair(7, 9000)));
  EXPECT_THAT(outages_after(8), ElementsAre(std::pair(4, 7)));
  EXPECT_EQ(LastCheckIn(db()).value(), kStart + Seconds(8));
}

TEST_P(StoreTest, ARiderIsWrittenWithItsChangeOrNeitherIs) {
  ASSERT_TRUE(db().Write({"CREATE TABLE seeks (id bigint PRIMARY KEY)"}).ok());
  ASSERT_TRUE(db().Write({"INSERT INTO seeks VALUES (1), (2), (3), (4)"}).ok());
  const auto pairing = [](int one, int other, const std::string& request_id) {
    Change change = Insertion(NewGame({}, kStart, request_id));
    for (const int seek : {one, other}) {
      change.riders.conditions.push_back(
          {"UPDATE seeks SET id = id WHERE id = $1 AND condition_held()", {seek}});
      change.riders.writes.push_back(
          {"DELETE FROM seeks WHERE id = $1 AND condition_held()", {seek}});
    }
    change.riders.writes.push_back(LeaveJobIfHeld({"paired", std::to_string(one), kStart}));
    return change;
  };
  // In one transaction: a pairing, two that need a seek which it takes, and a game with no rider.
  const std::array changes = {pairing(1, 2, "a"), pairing(2, 3, "b"), pairing(3, 1, "c"),
                              Insertion(NewGame({}, kStart, "d"))};
  const std::array batch = {&changes[0], &changes[1], &changes[2], &changes[3]};
  EXPECT_THAT(BatchWriter(db()).Commit(batch).value(), ElementsAre(true, false, false, true));
  EXPECT_FALSE(Commit(pairing(3, 4, "a"))) << "the game itself conflicts";
  EXPECT_EQ(CountRows("seeks"), 2);
  EXPECT_EQ(CountRows("jobs"), 1);
  EXPECT_EQ(ListAll({kOwnerKey}).size(), 2);
}

TEST_P(StoreTest, ExpiryIsClaimedInBatchesAndApartFromPlay) {
  for (int i = 0; i < 5; ++i) {
    Game game = NewGame();
    game.set_retention(Seconds(i));  // The first is kept for ever.
    Insert(game);
  }
  EXPECT_EQ(Claim(DueKind::kExpire, Seconds(0)), 0);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(9)), 0);
  EXPECT_EQ(Claim(DueKind::kExpire, Seconds(9), 3), 3);
  EXPECT_EQ(Claim(DueKind::kExpire, Seconds(9), 3), 1);
}

TEST_P(StoreTest, AGameExpiresNoSoonerThanItSaysAndWithinAMinute) {
  const absl::Duration retention = absl::Hours(720);
  Game game = NewGame();
  game.set_retention(retention);
  Insert(game);
  // The second move leaves the rounded expiry as it was, and the others raise it.
  for (const int seconds : {1, 2, 61}) {
    const Game next = Then(game, FirstLegalMove(game), kStart + Seconds(seconds));
    ASSERT_TRUE(Commit({Share(game), Share(next)}));
    EXPECT_EQ(Claim(DueKind::kExpire, retention + Seconds(seconds) - absl::Microseconds(1)), 0);
    game = next;
  }
  EXPECT_EQ(Claim(DueKind::kExpire, retention + Seconds(61) + absl::Minutes(1)), 1);
}

TEST_P(StoreTest, ListingAgreesWithAPlainFilter) {
  Random random(5);
  std::map<ListKey, Game, std::greater<>> games;
  for (int i = 0; i < 150; ++i) {
    const Labels labels = {{"a", std::to_string(random.Below(2))},
                           {"b", std::to_string(random.Below(12))}};
    Game game = Insert(NewGame({.seats = {Seat{"X"}, Seat{"O", true}}, .labels = labels},
                               kStart - Seconds(random.Below(40)), "", Secret(3 + i % 5 / 4)));
    if (random.Below(4) > 0) game = Update(game, Join{kOSecret, {"", Secret(7)}, {}});
    if (game.version() == 2 && random.Below(2) > 0) game = Update(game, Resign{kXSecret});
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

// Two long lists with nothing in common make a page stop short, wherever its scans run out.
TEST_P(StoreTest, APageThatStopsShortNamesNoGameOutsideWhatMayBeSeen) {
  const GameId hidden = NewGame().id();
  const GameId shown = NewGame().id();
  const auto list = [&](const Verifier& owner, const GameId& id, int first) {
    const std::string index = IndexPrefix(owner) + '\0' + static_cast<char>(GameState::kFinished);
    return db().Write(
        {"WITH RECURSIVE times (n) AS (SELECT CAST($3 AS bigint) UNION ALL SELECT n + 2 FROM times "
         "WHERE n < 30000) INSERT INTO listings (name, created, id) SELECT $1, n, $2 FROM times",
         {index, id.ToBytes(), first}});
  };
  ASSERT_TRUE(list(Secret(3), hidden, 0).ok());
  ASSERT_TRUE(list(Secret(4), shown, 1).ok());
  for (const int64_t from : {30'000, 29'999}) {
    const ListQuery query = {
        .owner = Secret(3), .from = ListKey{from, hidden}, .within = Secret(4)};
    EXPECT_EQ(ListPage(*database_.reader, query, kAsStored).value().next.value().id, shown);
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
    Commit(Removal(doomed.at(pages)));
    Update(lasting.at(pages++), Resign{kXSecret});
    make();
  });
  EXPECT_EQ(std::set(listed.begin(), listed.end()).size(), listed.size());
  for (const Game& game : lasting) EXPECT_THAT(listed, ::testing::Contains(game.id()));
}

TEST_P(StoreTest, GamesCopyInAndOutAndASecondCopyAddsNothing) {
  const auto copy = [](SqlConnection& from, SqlConnection& to) {
    const Findings findings = CopyDatabase(from, to, StoreSchemas(), absl::OkStatus).value();
    EXPECT_TRUE(from.EndLong().ok());
    EXPECT_EQ(findings.faults, 0);
    return findings.games;
  };
  const Database source = OpenStore("memory");
  for (int i = 0; i < 300; ++i) {
    const Change insertion = Insertion(Then(NewGame(), Resign{kOSecret}));
    const Change* const change = &insertion;
    ASSERT_TRUE(BatchWriter(*source.reader).Commit({&change, 1}).ok());
  }
  EXPECT_EQ(copy(*source.reader, db()), 300);
  EXPECT_EQ(copy(*source.reader, db()), 0);
  EXPECT_EQ(copy(db(), *OpenStore("memory").reader), 300);
  EXPECT_EQ(ListAll({kOwnerKey, {GameState::kFinished}}).size(), 300);
}

TEST_P(StoreTest, WritesThatQueueShareACommitAndOneAGameWins) {
  const Game contested = Insert(NewGame());
  database_.writers.resize(1);
  std::vector<size_t> batches;
  const auto note_batch = [&](size_t writes, absl::Duration) { batches.push_back(writes); };
  SteppedStore stepped(database_, {.on_commit = note_batch});
  std::vector<Change> changes(20);
  std::ranges::generate(changes, [] { return Insertion(NewGame()); });
  for (int cell = 1; cell <= 3; ++cell) {
    changes.push_back(Step(contested, MakeMove{kXSecret, 0, cell}));
  }
  std::vector<std::future<absl::StatusOr<bool>>> results;
  results.reserve(changes.size());
  for (const Change& change : changes) {
    results.push_back(Launch(stepped.store.committer.Commit(stepped.call, change)));
  }
  stepped.Drain();
  EXPECT_EQ(std::ranges::count_if(results, [](auto& made) { return made.get().value(); }), 21);
  EXPECT_THAT(batches, ElementsAre(21, 1, 1));
}

TEST_P(StoreTest, ALoadSeesWhatTheLastCommitLeft) {
  SteppedStore stepped(database_, {.cached_games = 16});
  const Game first = NewGame();
  const auto record_after = [&](const Change& change) {
    EXPECT_TRUE(stepped.Finish(stepped.store.committer.Commit(stepped.call, change)).ok());
    const auto loaded = stepped.Finish(stepped.store.reads.Load(stepped.call, first.id()));
    return loaded.ok() ? WriteRecord((*loaded)->Moves()) : ReasonName(loaded.status());
  };
  const Change second = Step(first, MakeMove{kXSecret, 0, 5});
  const Change third = Step(*second.after, MakeMove{kOSecret, 0, 1});
  EXPECT_EQ(record_after(Insertion(first)), "");
  EXPECT_EQ(record_after(second), "5");
  EXPECT_EQ(record_after(Step(first, MakeMove{kXSecret, 0, 9})), "5");
  EXPECT_EQ(record_after(third), "5 1");
  EXPECT_EQ(record_after(Removal(*third.after)), "GAME_NOT_FOUND");
}

TEST(StoreQueue, RefusesAtOnceWhenFullAndThenRecovers) {
  const testing::Scratch folder;
  SteppedStore stepped(OpenStore("sqlite:" + folder / "games.db"), {.max_queued = 3});
  const GameId id;
  const auto load = [&] { return stepped.store.reads.Load(stepped.call, id); };
  for (int i = 0; i < 3; ++i) Launch(load());
  EXPECT_EQ(ReasonName(Launch(load()).get().status()), "LIMIT_REACHED");
  stepped.Drain();
  EXPECT_EQ(ReasonName(stepped.Finish(load()).status()), "GAME_NOT_FOUND");
}

TEST(StoreQueue, ABacklogOfQueriesTakesNoRoomFromMoves) {
  const testing::Scratch folder;
  SteppedStore stepped(OpenStore("sqlite:" + folder / "games.db"), {.max_queued = 2});
  const ListQuery query;
  std::array<std::future<absl::StatusOr<Page>>, 3> lists;
  for (auto& list : lists) list = Launch(stepped.store.reads.List(stepped.call, query));
  const GameId id;
  auto load = Launch(stepped.store.reads.Load(stepped.call, id));
  // Only the reader runs, so the lists are still waiting.
  stepped.loops.all().front().Step();
  ASSERT_EQ(load.wait_for(std::chrono::seconds(0)), std::future_status::ready);
  EXPECT_EQ(ReasonName(load.get().status()), "GAME_NOT_FOUND");
  stepped.Drain();
  EXPECT_EQ(std::ranges::count_if(lists, [](auto& list) { return !list.get().ok(); }), 1);
}

}  // namespace
}  // namespace tictactoe::service
