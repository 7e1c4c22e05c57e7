// The core on a bad day, through the fault seam and injected time.
#include "tests/service/core_fixture.h"

namespace tictactoe::service {
namespace {

using testing::Eventually;

constexpr int64_t kDay = int64_t{24} * 3600;

TEST_F(CoreTest, ALeapOfTheClockRemovesNothingForADay) {
  const GamePtr game = Create({});
  // This shows that expiry has run since the clock was set.
  const auto await_expiry = [&] {
    const auto ancient = std::make_shared<Game>(NewGame({}, kStart - absl::Hours(9)));
    ancient->set_retention(absl::Seconds(1));
    const Change change = {nullptr, ancient};
    ASSERT_TRUE(Eventually([&] {
      return Launch(core_->store.reads.Query(NewCall(), LastCheckIn)).get().value() == clock_.Now();
    }));
    ASSERT_TRUE(Launch(core_->store.committer.Commit(NewCall(), change)).get().value());
    ASSERT_TRUE(Eventually([&] { return !Load(ancient).ok(); }));
  };
  clock_.seconds = 365 * kDay;
  await_expiry();
  Start();
  await_expiry();
  EXPECT_TRUE(Load(game).ok());

  clock_.seconds = 60;
  await_expiry();
  EXPECT_TRUE(Load(game).ok()) << "the clock was put right";

  clock_.seconds = 365 * kDay;
  await_expiry();
  clock_.seconds = 366 * kDay + 1;
  EXPECT_TRUE(Eventually([&] { return !Load(game).ok(); })) << "the clock was right after all";
}

TEST_F(CoreTest, AGameInWhichNoBotIsThinkingCostsNothing) {
  options_.max_bot_games = 1;
  Start();
  const Settings settings = {.seats = {Seat{"X"}, Seat{"O", false, 1}}};
  std::vector<GamePtr> games(20);
  std::ranges::generate(games, [&] { return Create(settings); });
  for (const GamePtr& game : games) ASSERT_TRUE(Do(game, FirstLegalMove(*game)).ok());
  for (const GamePtr& game : games) {
    EXPECT_TRUE(Eventually([&] {
      ++clock_.seconds;  // Past the lease of a turn for which there was no room.
      return Load(game).value()->version() == 3;
    }));
  }
}

// A replica whose loops run only when the test says so.
class SteppedCore : public ::testing::Test {
 protected:
  ~SteppedCore() override {
    core_.WindDown();
    Finish(core_.Join());
  }

  // The threads of low priority get no time, as on a host that is busy.
  void Pass(absl::Duration span) {
    const auto step = [](Loop& loop) { return loop.priority() == Loop::kNormal && loop.Step(); };
    const absl::Duration end = clock_.elapsed + span;
    while (true) {
      while (std::ranges::any_of(replica_.loops.all(), step)) {
      }
      if (clock_.elapsed >= end) break;
      clock_.elapsed += absl::Milliseconds(1);
    }
  }

  template <typename T>
  T Finish(Task<T> task) {
    std::future<T> result = Launch(std::move(task));
    while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      Pass(absl::Milliseconds(1));
    }
    return result.get();
  }

  Call NewCall() const { return {.arrival = clock_.Now()}; }

  SteppedClock clock_;
  Metrics metrics_;
  int reads_ = 0;
  const testing::DatabaseFaults count_reads_ = {.before = [this](auto access) {
    reads_ += access == testing::DatabaseFaults::kRead ? 1 : 0;
    return absl::OkStatus();
  }};
  Replica replica_{clock_, WithFaults(OpenStore("memory"), count_reads_), metrics_, {}};
  Core& core_ = replica_.core;
};

TEST_F(SteppedCore, OnABusyHostBotsStillMoveInTime) {
  const Seat bot = {"", false, 10};
  for (const TimeControl& control :
       {TimeControl{.per_move = absl::Seconds(1)}, TimeControl{.initial = absl::Seconds(2)}}) {
    const Settings settings = {testing::kUltimate, {bot, bot}, {}, control};
    GamePtr game = Finish(core_.maker.Create(NewCall(), settings, Owner("owner"), "")).value();
    while (game->state() != GameState::kFinished) {
      Pass(absl::Milliseconds(100));
      game = Finish(core_.store.reads.Load(NewCall(), game->id())).value();
    }
    EXPECT_TRUE(game->position().over());
  }
}

TEST_F(SteppedCore, ABotIsNotChargedForAStallOfTheServer) {
  const Seat bot = {"", false, 10};
  const Seat person = {"Ada"};
  const TimeControl control = {.per_move = absl::Milliseconds(500), .forgive_outages = true};
  const Settings settings = {testing::kUltimate, {bot, person}, {}, control};
  GamePtr game = Finish(core_.maker.Create(NewCall(), settings, Owner("owner"), "")).value();
  Pass(absl::Milliseconds(100));
  clock_.elapsed += absl::Milliseconds(600);
  Pass(absl::Milliseconds(100));
  game = Finish(core_.store.reads.Load(NewCall(), game->id())).value();
  EXPECT_EQ(game->state(), GameState::kInProgress);
  EXPECT_EQ(game->position().moves_played(), 1);
}

TEST_F(SteppedCore, ListsWhoseCallersHaveGoneAreNeverRun) {
  std::stop_source caller;
  const Call leaves = {.stop = caller.get_token()};
  const Call expires = {.deadline = clock_.After(absl::Milliseconds(500))};
  const ListQuery query;
  for (int i = 0; i < 500; ++i) {
    Launch(core_.store.reads.List(leaves, query));
    Launch(core_.store.reads.List(expires, query));
  }
  caller.request_stop();
  EXPECT_EQ(core_.store.queued(), 500);
  clock_.elapsed += absl::Milliseconds(500);
  Pass(absl::ZeroDuration());
  EXPECT_EQ(core_.store.queued(), 0);
  EXPECT_EQ(reads_, 0);
  EXPECT_TRUE(Finish(core_.store.reads.List(NewCall(), query)).ok());
  EXPECT_GT(reads_, 0);
}

}  // namespace
}  // namespace tictactoe::service
