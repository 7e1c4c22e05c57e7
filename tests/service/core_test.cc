// The threads of the service together, with injected time. This is what ThreadSanitizer watches.
#include "service/play/core.h"

#include <numeric>

#include "service/store/memory.h"
#include "service/store/sqlite.h"
#include "service/watch/cursor.h"
#include "tests/service/games.h"
#include "tests/support/process.h"

namespace tictactoe::service {
namespace {

using ::testing::ElementsAre;
using testing::Eventually;

// A stream whose writes finish only when the test says so.
class Spectator final : public Cursor {
 public:
  using Cursor::Cursor;

  // Finishes each write until the stream closes, and returns the reason or "OK".
  std::string ReadToEnd() {
    EXPECT_TRUE(Eventually([&] {
      while (sending_.exchange(false)) OnSent(true);
      return closed_.load();
    }));
    return end_;
  }

  std::vector<int> versions;

 private:
  void Send(const Game& newest, int version) override {
    EXPECT_LE(version, newest.version());
    versions.push_back(version);
    EXPECT_FALSE(sending_.exchange(true) || closed_);
  }
  void SendHeartbeat(int /*version*/) override { EXPECT_FALSE(sending_.exchange(true) || closed_); }
  void Close(const absl::Status& status) override {
    end_ = status.ok() ? "OK" : ReasonName(status);
    EXPECT_FALSE(sending_ || closed_.exchange(true));
  }

  std::atomic<bool> sending_ = false;
  std::atomic<bool> closed_ = false;
  std::string end_;
};

class CoreTest : public ::testing::Test {
 protected:
  CoreTest() { Start(); }

  void Start(bool in_memory = false) {
    core_.reset();
    core_ = std::make_unique<Core>(
        in_memory ? OpenMemory() : OpenSqlite(folder_ / "games.db").value(),
        CoreOptions{.max_analyses = 2,
                    .retention = absl::Hours(1),
                    .poll_interval = absl::Milliseconds(2),
                    .now = [this] { return kStart + absl::Seconds(seconds_.load()); }});
  }

  static absl::StatusOr<GamePtr> Wait(const std::function<void(Done<GamePtr>)>& begin) {
    const auto result = std::make_shared<std::promise<absl::StatusOr<GamePtr>>>();
    begin([result](absl::StatusOr<GamePtr> game) { result->set_value(std::move(game)); });
    return result->get_future().get();
  }
  GamePtr Create(const Settings& settings, const std::string& request_id = "") {
    return Wait([&](const auto& done) {
             core_->referee.Create(settings, Owner("owner"), request_id, done);
           })
        .value();
  }
  absl::StatusOr<GamePtr> Do(const GamePtr& game, const Command& command) {
    return Wait([&](const auto& done) { core_->referee.Run(game->id(), command, done); });
  }
  absl::StatusOr<GamePtr> Load(const GamePtr& game) {
    return Wait([&](const auto& done) { core_->store.Load(game->id(), done); });
  }
  std::shared_ptr<Spectator> Watch(const GamePtr& game, int from_version) {
    auto spectator = std::make_shared<Spectator>(core_->hub, game->id(), from_version,
                                                 std::chrono::milliseconds(1));
    EXPECT_TRUE(core_->hub.Add(spectator).ok());
    spectator->Start(Load(game));
    return spectator;
  }

  testing::Scratch folder_;
  std::atomic<int64_t> seconds_ = 0;
  std::unique_ptr<Core> core_;
};

// The memory store commits on its callers' threads, and the others on their own.
class CoreRaceTest : public CoreTest, public ::testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(InMemory, CoreRaceTest, ::testing::Bool());

TEST_P(CoreRaceTest, RacingPlayersAndWatchersAgreeOnOneHistory) {
  Start(GetParam());
  const GamePtr start = Create({.rules = testing::kUltimate});
  std::vector<std::vector<int>> seen(6);
  std::vector<std::jthread> threads;
  for (std::vector<int>& versions : seen) {
    threads.emplace_back([&] {
      const auto spectator = Watch(start, 1);
      EXPECT_EQ(spectator->ReadToEnd(), "OK");
      versions = spectator->versions;
    });
    threads.emplace_back([&] {
      for (GamePtr game = start; game->state() != GameState::kFinished;)
        game = Do(game, FirstLegalMove(*game)).value();
    });
  }
  threads.clear();
  std::vector<int> all(Load(start).value()->version());
  std::iota(all.begin(), all.end(), 1);
  EXPECT_THAT(seen, ::testing::Each(all));
  EXPECT_EQ(core_->hub.watchers(), 0);
}

TEST_F(CoreTest, RacingRepeatsOfACreateMakeOneGame) {
  std::vector<GameId> ids(8);
  std::vector<std::jthread> threads;
  threads.reserve(ids.size());
  for (GameId& id : ids) threads.emplace_back([&] { id = Create({}, "webhook")->id(); });
  threads.clear();
  EXPECT_THAT(ids, ::testing::Each(ids[0]));
}

TEST_F(CoreTest, AClockEndsTheGameThoughNobodyCalls) {
  const GamePtr game = Create({.time_control = {.per_move = absl::Seconds(10)}});
  const auto spectator = Watch(game, 0);
  seconds_ = 10;
  EXPECT_EQ(spectator->ReadToEnd(), "OK");
  EXPECT_THAT(spectator->versions, ElementsAre(1, 2));
  EXPECT_EQ(Load(game).value()->end_reason(), EndReason::kTimeout);
}

TEST_F(CoreTest, AClockThatRanOutWhileTheServerWasDownIsDatedAtItsDeadline) {
  const GamePtr game = Create({.time_control = {.initial = absl::Seconds(10)}});
  core_.reset();
  seconds_ = 500;
  Start();
  EXPECT_EQ(Watch(game, 0)->ReadToEnd(), "OK");
  EXPECT_EQ(Load(game).value()->update_time(), kStart + absl::Seconds(10));
}

TEST_F(CoreTest, ExpiryRemovesOnlyGamesThatAreIdleAndHaveNoClockRunning) {
  std::vector<GamePtr> idle(150);
  std::ranges::generate(idle, [&] { return Create({}); });
  const GamePtr clocked = Create({.time_control = {.initial = absl::Hours(5)}});
  const GamePtr active = Create({});
  const auto spectator = Watch(idle[0], 0);
  seconds_ = 3599;
  ASSERT_TRUE(Do(active, FirstLegalMove(*active)).ok());
  seconds_ = 3600;
  EXPECT_EQ(spectator->ReadToEnd(), "GAME_NOT_FOUND");
  EXPECT_TRUE(Eventually([&] {
    return std::ranges::none_of(idle, [&](const GamePtr& game) { return Load(game).ok(); });
  }));
  EXPECT_TRUE(Load(clocked).ok());
  EXPECT_TRUE(Load(active).ok());
}

TEST_F(CoreTest, BotsPlayOnAfterARestart) {
  core_->pool.Close();
  const GamePtr game = Create({testing::kUltimate, {Seat{"X", false, 2}, Seat{"O", false, 5}}});
  core_.reset();
  seconds_ = 10;  // Past any lease.
  Start();
  EXPECT_EQ(Watch(game, 1)->ReadToEnd(), "OK");
  EXPECT_TRUE(Load(game).value()->position().over());
}

TEST_F(CoreTest, WaitingForABotGivesUpAtItsLimit) {
  core_->pool.Close();
  const GamePtr game = Create({.seats = {Seat{"X", false, 1}, Seat{"O"}}});
  const SteadyTime soon = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
  EXPECT_EQ(
      Wait([&](const auto& done) { core_->referee.AwaitBot(game, soon, done); }).value()->version(),
      1);
}

TEST_F(CoreTest, AStalledWatcherIsSentWhatItMissedBeforeTheEnd) {
  GamePtr game = Create({});
  const auto spectator = Watch(game, 1);
  for (int i = 0; i < 3; ++i) game = Do(game, FirstLegalMove(*game)).value();
  core_->WindDown();
  EXPECT_EQ(spectator->ReadToEnd(), "SHUTTING_DOWN");
  EXPECT_THAT(spectator->versions, ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(ReasonName(core_->hub.Add(spectator)), "SHUTTING_DOWN");
}

TEST_F(CoreTest, ADeletionDoesNotOvertakeTheMoveBeforeIt) {
  const GamePtr game = Create({});
  const auto spectator = Watch(game, 1);
  // As another replica would move: without a word to this one's hub.
  core_->store.Commit({Write::kUpdate, Share(Then(*game, FirstLegalMove(*game)))},
                      [](const absl::StatusOr<bool>&) {});
  ASSERT_TRUE(Eventually([&] { return Load(game).value()->version() == 2; }));
  core_->referee.Delete(game->id(), Owner("owner").key(), [](const absl::Status&) {});
  EXPECT_EQ(spectator->ReadToEnd(), "GAME_NOT_FOUND");
  EXPECT_THAT(spectator->versions, ElementsAre(1, 2));
}

TEST(SearchPool, ABotWhoseClockIsShortCutsALongSearchShort) {
  std::promise<void> started;
  std::promise<void> played;
  std::atomic<bool> hurried = false;
  SearchPool pool(1, 1);
  pool.Add(SearchPool::BotTurn{SteadyTime::max(),
                               [&](Searcher&, const SearchLimits& limits, const std::stop_token&) {
                                 started.set_value();
                                 hurried = Eventually([&] { return limits.stop.stop_requested(); });
                               }});
  started.get_future().wait();
  pool.Add(SearchPool::BotTurn{std::chrono::steady_clock::now() - std::chrono::hours(1),
                               [&](auto&&...) { played.set_value(); }});
  played.get_future().wait();
  EXPECT_TRUE(hurried);
}

TEST(SearchPool, AnEndlessQueueOfBotsDoesNotStarveAnAnalysis) {
  std::atomic<bool> answered = false;
  SearchPool::BotTurn again = {SteadyTime::max()};
  SearchPool pool(1, 1);
  again.play = [&](auto&&...) { pool.Add(again); };
  pool.Add(again);
  pool.Add({Position(),
            std::chrono::hours(1),
            SteadyTime::max(),
            {},
            [&](const absl::StatusOr<Analysis>& analysis) { answered = analysis.ok(); }});
  EXPECT_TRUE(Eventually([&] { return answered.load(); }));
}

TEST_F(CoreTest, AnalysesAreBoundedCancellableAndLeaveRoomForBots) {
  std::array<std::stop_source, 3> cancels;
  std::array<std::promise<absl::StatusCode>, 3> codes;
  for (size_t i = 0; i < codes.size(); ++i) {
    core_->pool.Add({Position(testing::kUltimate), std::chrono::hours(1), SteadyTime::max(),
                     cancels[i], [&, i](const absl::StatusOr<Analysis>& analysis) {
                       codes[i].set_value(analysis.status().code());
                     }});
  }
  EXPECT_EQ(codes[2].get_future().get(), absl::StatusCode::kResourceExhausted);
  EXPECT_EQ(Watch(Create({.seats = {Seat{"X", false, 9}, Seat{"O", false, 9}}}), 1)->ReadToEnd(),
            "OK");
  cancels[0].request_stop();
  EXPECT_EQ(codes[0].get_future().get(), absl::StatusCode::kCancelled);
  core_->WindDown();
  EXPECT_EQ(codes[1].get_future().get(), absl::StatusCode::kUnavailable);
}

}  // namespace
}  // namespace tictactoe::service
