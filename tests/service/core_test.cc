// The threads of the service together, with injected time. This is what ThreadSanitizer watches.
#include <numeric>

#include "tests/faults/faulty_disk.h"
#include "tests/service/core_fixture.h"

namespace tictactoe::service {
namespace {

using ::testing::ElementsAre;
using testing::Eventually;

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
  clock_.seconds = 10;
  EXPECT_EQ(spectator->ReadToEnd(), "OK");
  EXPECT_THAT(spectator->versions, ElementsAre(1, 2));
  EXPECT_EQ(Load(game).value()->end_reason(), EndReason::kTimeout);
}

TEST_F(CoreTest, AClockThatRanOutWhileTheServerWasDownIsDatedAtItsDeadline) {
  const GamePtr game = Create({.time_control = {.initial = absl::Seconds(10)}});
  Stop();
  clock_.seconds = 500;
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
  clock_.seconds = 3599;
  ASSERT_TRUE(Do(active, FirstLegalMove(*active)).ok());
  clock_.seconds = 3600;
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
  Stop();
  clock_.seconds = 10;  // Past any lease.
  Start();
  EXPECT_EQ(Watch(game, 1)->ReadToEnd(), "OK");
  EXPECT_TRUE(Load(game).value()->position().over());
}

TEST(Referee, WaitingForABotGivesUpAtItsLimit) {
  struct HandClock final : Clock {
    SteadyTime SteadyNow() const override { return now; }
    SteadyTime now;
  } clock;
  Metrics metrics;
  Replica replica(clock, OpenMemory(), {.on_callers_threads = true}, metrics, {});
  Referee& referee = replica.core.referee;
  replica.core.pool.Close();
  const Call call = {.arrival = kStart};
  const Settings settings = {.seats = {Seat{"X", false, 1}, Seat{"O"}}};
  const GamePtr game = Launch(referee.Create(call, settings, Owner("owner"), "")).get().value();

  const SteadyTime limit(std::chrono::seconds(5));
  std::future<GamePtr> answer = Launch(referee.AwaitBot(call, game, limit));
  const auto answered_by = [&](SteadyTime time) {
    clock.now = time;
    while (std::ranges::any_of(replica.loops.all(), &Loop::Step)) {
    }
    return answer.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  EXPECT_FALSE(answered_by(limit - std::chrono::nanoseconds(1)));
  EXPECT_EQ(replica.core.hub.watchers(), 1);
  ASSERT_TRUE(answered_by(limit));
  EXPECT_EQ(answer.get()->version(), 1);
  EXPECT_EQ(replica.core.hub.watchers(), 0);
}

TEST_F(CoreTest, AStalledWatcherIsSentWhatItMissedBeforeTheEnd) {
  GamePtr game = Create({});
  const auto spectator = Watch(game, 1);
  for (int i = 0; i < 3; ++i) game = Do(game, FirstLegalMove(*game)).value();
  core_->WindDown();
  EXPECT_EQ(spectator->ReadToEnd(), "SHUTTING_DOWN");
  EXPECT_THAT(spectator->versions, ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(Watch(game, 1)->ReadToEnd(), "SHUTTING_DOWN");
}

TEST_F(CoreTest, ADeletionDoesNotOvertakeTheMoveBeforeIt) {
  const GamePtr game = Create({});
  const auto spectator = Watch(game, 1);
  // As another replica would move: without a word to this one's hub.
  const Change move = {game, Share(Then(*game, FirstLegalMove(*game)))};
  ASSERT_TRUE(Launch(core_->store.committer.Commit(NewCall(), move)).get().value());
  ASSERT_TRUE(Delete(game).ok());
  EXPECT_EQ(spectator->ReadToEnd(), "GAME_NOT_FOUND");
  EXPECT_THAT(spectator->versions, ElementsAre(1, 2));
}

TEST_F(CoreTest, AMoveWhoseCommitWasMadeButNotAnsweredStillReachesItsWatchers) {
  const auto lose_answers = std::make_shared<std::atomic<bool>>();
  Start(false, {.after = [lose_answers](testing::DatabaseFaults::Access access) {
          const bool lost = access == testing::DatabaseFaults::kWrite && *lose_answers;
          return lost ? absl::UnavailableError("lost") : absl::OkStatus();
        }});
  const GamePtr game = Create({.opening = {{0, 1}, {0, 4}, {0, 2}, {0, 5}}});
  const auto spectator = Watch(game, 1);
  *lose_answers = true;
  EXPECT_EQ(ReasonName(Do(game, MakeMove{Mark::kX, 0, 3}).status()), "STORE_UNAVAILABLE");
  EXPECT_EQ(spectator->ReadToEnd(), "OK");
  EXPECT_THAT(spectator->versions, ElementsAre(1, 2));
}

TEST_F(CoreTest, EveryAnsweredMoveSurvivesAPowerCut) {
  Stop();
  path_ = folder_ / "watched.db";
  testing::InstallFaultyDisk();
  testing::WatchDisk(path_);
  Start();
  const std::string survivor = folder_ / "survivor.db";
  GamePtr game = Create({});
  while (game->state() != GameState::kFinished) {
    game = Do(game, FirstLegalMove(*game)).value();
    testing::CutPower(path_, survivor);
    const Backend after_the_cut = OpenSqlite(survivor).value();
    ASSERT_THAT(after_the_cut.reader->Versions({&game->id(), 1}).value(),
                ElementsAre(game->version()));
  }
}

class SearchPoolTest : public ::testing::Test {
 protected:
  SearchPoolTest() { loops_.Start(); }
  ~SearchPoolTest() override { loops_.Stop(); }

  Task<> ThinkUntilClosed() {
    const SearchPool::BotTurn turn = {[](Searcher&, const SearchLimits&) { return Analysis(); }};
    while ((co_await pool_.Think(call_, turn)).ok()) {
    }
  }

  const Clock clock_;
  const Call call_;
  Loops loops_{clock_};
  SearchPool pool_{loops_, {.threads = 1, .max_analyses = 1}};
};

TEST_F(SearchPoolTest, ABotWhoseClockIsShortCutsALongSearchShort) {
  std::promise<void> started;
  std::atomic<bool> hurried = false;
  auto slow = Launch(pool_.Think(call_, {[&](Searcher&, const SearchLimits& limits) {
                                   started.set_value();
                                   hurried =
                                       Eventually([&] { return limits.stop.stop_requested(); });
                                   return Analysis();
                                 }}));
  started.get_future().wait();
  const SearchPool::BotTurn urgent = {[](Searcher&, const SearchLimits&) { return Analysis(); },
                                      clock_.After(-absl::Hours(1))};
  EXPECT_TRUE(Launch(pool_.Think(call_, urgent)).get().ok());
  EXPECT_TRUE(slow.get().ok());
  EXPECT_TRUE(hurried);
}

TEST_F(SearchPoolTest, AnEndlessQueueOfBotsDoesNotStarveAnAnalysis) {
  TaskGroup bots;
  for (int i = 0; i < 3; ++i) bots.Spawn(ThinkUntilClosed());
  EXPECT_TRUE(Launch(pool_.Analyze(call_, Position(), {absl::Hours(1)})).get().ok());
  pool_.Close();
  Launch(bots.Join()).get();
}

TEST_F(CoreTest, AnalysesAreBoundedCancellableAndLeaveRoomForBots) {
  std::array<std::stop_source, 3> cancels;
  std::array<Call, 3> calls;
  std::array<std::future<absl::StatusOr<Analysis>>, 3> answers;
  for (size_t i = 0; i < answers.size(); ++i) {
    calls[i].stop = cancels[i].get_token();
    answers[i] =
        Launch(core_->pool.Analyze(calls[i], Position(testing::kUltimate), {absl::Hours(1)}));
  }
  EXPECT_EQ(answers[2].get().status().code(), absl::StatusCode::kResourceExhausted);
  EXPECT_EQ(Watch(Create({.seats = {Seat{"X", false, 9}, Seat{"O", false, 9}}}), 1)->ReadToEnd(),
            "OK");
  cancels[0].request_stop();
  EXPECT_EQ(answers[0].get().status().code(), absl::StatusCode::kCancelled);
  core_->WindDown();
  EXPECT_EQ(answers[1].get().status().code(), absl::StatusCode::kUnavailable);
}

}  // namespace
}  // namespace tictactoe::service
