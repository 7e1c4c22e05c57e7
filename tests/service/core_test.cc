// The threads of the service together, with injected time. This is what ThreadSanitizer watches.
#include <numeric>

#include "tests/faults/faulty_disk.h"
#include "tests/service/core_fixture.h"

namespace tictactoe::service {
namespace {

using ::testing::ElementsAre;
using testing::Eventually;

// In memory, all the store's threads share one connection.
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
  EXPECT_EQ(core_->shares.watchers.used(), 0);
}

TEST_F(CoreTest, RacingRepeatsOfACreateMakeOneGame) {
  std::vector<GameId> ids(8);
  std::vector<std::jthread> threads;
  threads.reserve(ids.size());
  for (GameId& id : ids) threads.emplace_back([&] { id = Create({}, "webhook")->id(); });
  threads.clear();
  EXPECT_THAT(ids, ::testing::Each(ids[0]));
}

TEST_F(CoreTest, AFeaturesRiderIsWrittenWithEachChangeAndNotWithARepeat) {
  Stop();
  ASSERT_TRUE(OpenStore("sqlite:" + path_)
                  .writers.front()
                  ->Write({"CREATE TABLE seen (version bigint)"})
                  .ok());
  Start();
  core_->recorder.AddRiderSource([](Change& change) {
    change.riders.writes.push_back(
        {"INSERT INTO seen SELECT $1 WHERE condition_held()", {change.game().version()}});
  });
  const GamePtr game = Create({}, "once");
  EXPECT_EQ(Create({}, "once")->id(), game->id());
  ASSERT_TRUE(Do(game, FirstLegalMove(*game)).ok());
  const auto read = [](SqlConnection& sql) {
    return sql.Query({"SELECT version FROM seen ORDER BY version"});
  };
  EXPECT_EQ(Launch(core_->store.reads.Query(NewCall(), read)).get().value(), (SqlRows{{1}, {2}}));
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

TEST(Watches, WaitingForABotGivesUpAtItsLimit) {
  struct HandClock final : Clock {
    SteadyTime SteadyNow() const override { return now; }
    SteadyTime now;
  } clock;
  Metrics metrics;
  Replica replica(clock, OpenStore("memory"), metrics, {});
  replica.core.pool.Close();
  const Call call = {.arrival = kStart};
  const Settings settings = {.seats = {Seat{"X", false, 1}, Seat{"O"}}};
  const Owner owner("owner");
  const std::string no_request_id;
  auto created = Launch(replica.core.maker.Create(call, settings, owner, no_request_id));
  while (std::ranges::any_of(replica.loops.all(), &Loop::Step)) {
  }

  const SteadyTime limit(std::chrono::seconds(30));
  std::future<GamePtr> answer = Launch(replica.core.watches.AwaitBot(call, created.get().value()));
  const auto answered_by = [&](SteadyTime time) {
    clock.now = time;
    while (std::ranges::any_of(replica.loops.all(), &Loop::Step)) {
    }
    return answer.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  EXPECT_FALSE(answered_by(limit - std::chrono::nanoseconds(1)));
  EXPECT_EQ(replica.core.shares.watchers.used(), 1);
  ASSERT_TRUE(answered_by(limit));
  EXPECT_EQ(answer.get()->version(), 1);
  EXPECT_EQ(replica.core.shares.watchers.used(), 0);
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
          const bool lost = access != testing::DatabaseFaults::kRead && *lose_answers;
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
    const Database after_the_cut = OpenStore("sqlite:" + survivor);
    ASSERT_THAT(LoadVersions(*after_the_cut.reader, {&game->id(), 1}).value(),
                ElementsAre(game->version()));
  }
}

}  // namespace
}  // namespace tictactoe::service
