// One conformance suite, on every backend.
#include "service/store/store.h"

#include "service/store/encoding.h"
#include "service/store/listing.h"
#include "service/store/survey.h"
#include "tests/service/replica.h"
#include "tests/service/store_fixture.h"

namespace tictactoe::service {
namespace {

using absl::Seconds;
using ::testing::ElementsAre;

// A store whose loops run only when the test says so.
struct SteppedStore : LoopStore {
  SteppedStore(const Backend& backend, const Options& options)
      : LoopStore(kClock, backend, options) {}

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
  EXPECT_THAT(db().Versions(std::vector{game.id(), NewGameId(), game.id()}).value(),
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
  for (const std::string& index :
       {IndexesOf(first)[0], IndexesOf(first)[1], StateIndex(kOwnerKey, GameState::kFinished)}) {
    EXPECT_THAT(db().Scan({&index, 1}, {INT64_MAX, {}}, 9).value(), ElementsAre());
  }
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
  EXPECT_EQ(db().ReadFeed(FeedOf(kOwnerKey), {}, 10).value().size(), 1);
}

TEST_P(StoreTest, AConflictDoesNotFailItsNeighbours) {
  Insert(NewGame({}, kStart, "taken"));
  std::vector<Change> changes = {
      Insertion(NewGame({}, kStart, "taken")), Insertion(NewGame({}, kStart, "free")),
      Step(NewGame(), Resign{kXSecret}), Step(Insert(NewGame()), Resign{kXSecret})};
  const std::set<GameId> expected = {changes[1].id(), changes[3].id()};
  std::ranges::sort(changes, {}, &Change::id);
  const std::vector<bool> made = db().Commit(changes).value();
  for (size_t i = 0; i < changes.size(); ++i)
    EXPECT_EQ(made[i], expected.contains(changes[i].id()));
}

TEST_P(StoreTest, ARequestIdIsOneOwnersUntilTheGameGoes) {
  const Game game = Insert(NewGame({}, kStart, "r"));
  EXPECT_TRUE(Commit(Insertion(NewGame({}, kStart, "r", Secret(4)))));
  EXPECT_EQ(db().FindRequest(kOwnerKey, "r").value()->id(), game.id());
  EXPECT_TRUE(Commit(Removal(game)));
  EXPECT_EQ(db().FindRequest(kOwnerKey, "r").value(), nullptr);
  EXPECT_TRUE(Commit(Insertion(NewGame({}, kStart, "r"))));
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
  EXPECT_EQ(db().Claim(DueKind::kPlay, kStart, kStart, 1).value().next_due, kStart + Seconds(4));
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(4)), 1);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(4)), 1);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(7)), 1);
  EXPECT_EQ(Claim(DueKind::kPlay, Seconds(7)), 0) << "a game that nobody can end leaves the front";
}

TEST_P(StoreTest, ATombstoneIsOnlyForLoadRemovedAndOnlyForAWhile) {
  const Game game = Update(Insert(NewGame()), Resign{kXSecret});
  EXPECT_FALSE(Commit({.before = Share(game.At(1)), .leaves_tombstone = true}));
  EXPECT_FALSE(db().LoadRemoved(game.id()).ok());
  EXPECT_TRUE(Commit({.before = Share(game), .leaves_tombstone = true}));
  EXPECT_FALSE(Load(game).ok());
  ASSERT_TRUE(db().Beat(kStart + kTombstoneLife, kStart).ok());
  EXPECT_EQ(db().LoadRemoved(game.id()).value()->version(), 2);
  ASSERT_TRUE(db().Beat(kStart + kTombstoneLife + Seconds(1), kStart).ok());
  EXPECT_EQ(ReasonName(db().LoadRemoved(game.id()).status()), "GAME_NOT_FOUND");
}

TEST_P(StoreTest, ARematchIsMadeOnceEvenIfItIsRemoved) {
  const Game first = Then(NewGame({.allow = {.rematch = true}}), Resign{kXSecret});
  const Game rematch = Insert(DecideRematch(first, kXSecret, NewGameId(), kStart).value());
  EXPECT_FALSE(
      Commit(Insertion(DecideRematch(first, kOSecret, rematch.id(), kStart + Seconds(1)).value())));
  EXPECT_THAT(ListAll({kOwnerKey}), ElementsAre(rematch.id()));
  EXPECT_TRUE(Commit({.before = Share(rematch), .leaves_tombstone = true}));
  EXPECT_FALSE(Commit(Insertion(rematch)));
  EXPECT_FALSE(Load(rematch).ok());
  EXPECT_EQ(db().Count().value().games, 0);
  EXPECT_THAT(ListAll({kOwnerKey}), ElementsAre());
}

TEST_P(StoreTest, GamesThatForgiveAreIndexedWhileInProgress) {
  const auto indexed = [&] { return db().Scan({&kForgivingIndex, 1}, {INT64_MAX, {}}, 9)->size(); };
  Insert(NewGame());
  Game game = Insert(NewGame({.seats = {Seat{"X"}, Seat{"O", true}},
                              .time_control = {.per_move = Seconds(9), .forgive_outages = true}}));
  EXPECT_EQ(indexed(), 0);
  game = Update(game, Join{kOSecret, {"", Secret(7)}, {}});
  EXPECT_EQ(indexed(), 1);
  Update(game, Resign{kXSecret});
  EXPECT_EQ(indexed(), 0);
}

TEST_P(StoreTest, AGapBetweenHeartbeatsIsAnOutageUnlessTheClockWasWrong) {
  const auto outages_after_beat = [&](int seconds) {
    std::vector<std::pair<int64_t, int64_t>> spans;
    const std::vector<Outage> outages = db().Beat(kStart + Seconds(seconds), kStart).value();
    spans.reserve(outages.size());
    for (const auto& [began, ended] : outages) {
      spans.emplace_back(absl::ToInt64Seconds(began - kStart),
                         absl::ToInt64Seconds(ended - kStart));
    }
    return spans;
  };
  for (const int seconds : {0, 2, 1, 4}) EXPECT_THAT(outages_after_beat(seconds), ElementsAre());
  EXPECT_THAT(outages_after_beat(7), ElementsAre(std::pair(4, 7)));
  EXPECT_THAT(outages_after_beat(9000), ElementsAre(std::pair(4, 7), std::pair(7, 9000)));
  EXPECT_THAT(outages_after_beat(8), ElementsAre(std::pair(4, 7)));
  EXPECT_EQ(db().LastBeat().value(), kStart + Seconds(8));
}

TEST_P(StoreTest, ABotGameIsActiveForAnHourAfterEachEvent) {
  const auto active_at = [&](int minutes) {
    return db().CountActiveBotGames(kStart + absl::Minutes(minutes)).value();
  };
  const Settings with_bot = {.seats = {Seat{"X"}, Seat{"O", false, 1}}};
  const Game played = Insert(NewGame(with_bot));
  Insert(NewGame(with_bot));
  Update(Insert(NewGame(with_bot)), Resign{kXSecret});
  Commit(Removal(Insert(NewGame(with_bot))));
  EXPECT_EQ(active_at(59), 2);
  Commit({Share(played), Share(Then(played, FirstLegalMove(played), kStart + absl::Minutes(30)))});
  EXPECT_EQ(active_at(60), 1);
  EXPECT_EQ(active_at(90), 0);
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
  const Backend source = OpenMemory();
  for (int i = 0; i < 300; ++i) {
    const Change change = Insertion(Then(NewGame(), Resign{kOSecret}));
    ASSERT_TRUE(source.reader->Commit({&change, 1}).ok());
  }
  EXPECT_EQ(CopyGames(*source.reader, db()).value().games, 300);
  EXPECT_EQ(CopyGames(*source.reader, db()).value().games, 0);
  EXPECT_EQ(CopyGames(db(), *OpenMemory().reader).value().games, 300);
  EXPECT_EQ(ListAll({kOwnerKey, {GameState::kFinished}}).size(), 300);
}

TEST_P(StoreTest, WritesThatQueueShareACommitAndOneAGameWins) {
  const Game contested = Insert(NewGame());
  backend_.writers.resize(1);
  std::vector<size_t> batches;
  const auto note_batch = [&](size_t writes, absl::Duration) { batches.push_back(writes); };
  SteppedStore stepped(backend_, {.observer = {.on_commit = note_batch}});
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
  SteppedStore stepped(backend_, {.cached_games = 16});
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
  SteppedStore stepped(OpenSqlite(folder / "games.db").value(), {.limits = {.max_queued = 3}});
  const GameId id;
  const auto load = [&] { return stepped.store.reads.Load(stepped.call, id); };
  for (int i = 0; i < 3; ++i) Launch(load());
  EXPECT_EQ(ReasonName(Launch(load()).get().status()), "LIMIT_REACHED");
  stepped.Drain();
  EXPECT_EQ(ReasonName(stepped.Finish(load()).status()), "GAME_NOT_FOUND");
}

TEST(StoreQueue, ABacklogOfQueriesTakesNoRoomFromMoves) {
  const testing::Scratch folder;
  SteppedStore stepped(OpenSqlite(folder / "games.db").value(), {.limits = {.max_queued = 2}});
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

TEST(Encoding, ANewerFormatAndDamageAreRefused) {
  std::string bytes = EncodeGame(Then(NewGame(), MakeMove{kXSecret, 0, 5}));
  for (size_t size = 0; size < 120; ++size) EXPECT_FALSE(DecodeGame(bytes.substr(0, size)).ok());
  EXPECT_FALSE(DecodeGame(bytes.substr(0, bytes.size() - 1)).ok());
  bytes.erase(2, 6);  // The checksum, which would show that the format has been tampered with.
  bytes[1] = kNewestFormat + 1;
  EXPECT_THAT(std::string(DecodeGame(bytes).status().message()), ::testing::HasSubstr("newer"));
}

TEST(Encoding, OnlyAGameThatTurnsSomethingOnIsInFormatTwo) {
  const auto format = [](const Settings& settings) { return EncodeGame(NewGame(settings))[1]; };
  EXPECT_EQ(format({.time_control = {Seconds(9), Seconds(1), Seconds(5)}}), 1);
  for (const Settings& settings :
       std::vector<Settings>{{.seats = {Seat{"X"}, Seat{"O", true, 0, true}}},
                             {.time_control = {.first_move = Seconds(1)}},
                             {.time_control = {.forgive_outages = true}},
                             {.allow = {.abort = true}},
                             {.join_timeout = Seconds(1)},
                             {.feed = true}}) {
    EXPECT_EQ(format(settings), 2);
    EXPECT_EQ(format(WithNothingTurnedOn(settings)), 1);
    EXPECT_EQ(DecodeGame(EncodeGame(NewGame(settings))).value()->settings(), settings);
  }
}

TEST(Encoding, EveryFlippedBitAndEveryCutIsDamage) {
  const Game game = Then(NewGame({.labels = {{"k", "v"}}}), MakeMove{kXSecret, 0, 5});
  const std::string bytes = EncodeGame(game);
  for (size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    std::string flipped = bytes;
    flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
    EXPECT_TRUE(absl::IsDataLoss(DecodeGame(flipped).status())) << bit;
    EXPECT_TRUE(absl::IsDataLoss(DecodeGame(bytes.substr(0, bit / 8)).status())) << bit;
  }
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
