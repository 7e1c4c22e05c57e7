// The real API, referee, store and scheduler, through thousands of seeded schedules of faults.
//
// TICTACTOE_SEED=N runs only schedule N, and TICTACTOE_SCHEDULES=N runs that many.
#include <cstdlib>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "service/store/encoding.h"
#include "tests/robustness/checkers.h"
#include "tests/simulation/crowd.h"

namespace tictactoe::testing {
namespace {

struct Outcome {
  std::vector<std::string> violations;
  int faults = 0;
  int answers = 0;
  service::SteadyTime ended;

  friend bool operator==(const Outcome&, const Outcome&) = default;
  friend void PrintTo(const Outcome& outcome, std::ostream* out) {
    *out << ::testing::PrintToString(outcome.violations) << ", " << outcome.faults << " faults, "
         << outcome.answers << " answers, ended at " << outcome.ended.time_since_epoch().count();
  }
};

Outcome Simulate(uint64_t seed, const DatabaseFaults& sabotage = {},
                 service::Task<> (Crowd::*act)() = &Crowd::Play) {
  World world(seed, sabotage);
  Crowd crowd(world);
  const bool ended = world.Run((crowd.*act)());
  Outcome outcome = {Check(crowd.history()), world.faults(), 0, world.now()};
  if (!ended) outcome.violations.emplace_back("Play has stalled.");
  for (const auto& [id, story] : crowd.history().games) {
    outcome.answers += static_cast<int>(story.answers.size());
  }
  return outcome;
}

uint64_t Setting(const char* variable, uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text ? std::stoull(text) : otherwise;
}

TEST(Simulation, EveryScheduleKeepsEveryPromise) {
  const uint64_t only = Setting("TICTACTOE_SEED", 0);
  const uint64_t first = only != 0 ? only : 1;
  const uint64_t count = only != 0 ? 1 : Setting("TICTACTOE_SCHEDULES", 3000);
  uint64_t faults = 0;
  uint64_t answers = 0;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const Outcome outcome = Simulate(seed);
    ASSERT_THAT(outcome.violations, ::testing::IsEmpty()) << "Replay with TICTACTOE_SEED=" << seed;
    faults += outcome.faults;
    answers += outcome.answers;
  }
  std::cout << count << " schedules, " << answers << " answered calls, " << faults << " faults\n";
  if (only == 0) {
    EXPECT_GT(faults, 5 * count);
    EXPECT_GT(answers, 10 * count);
  }
}

// Runs a tenth of the schedules, since each is longer.
void ExpectEveryPromiseKept(service::Task<> (Crowd::*act)(), const char* whose) {
  const uint64_t only = Setting("TICTACTOE_SEED", 0);
  const uint64_t first = only != 0 ? only : 1;
  const uint64_t count = only != 0 ? 1 : Setting("TICTACTOE_SCHEDULES", 3000) / 10;
  uint64_t faults = 0;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const Outcome outcome = Simulate(seed, {}, act);
    ASSERT_THAT(outcome.violations, ::testing::IsEmpty()) << "Replay with TICTACTOE_SEED=" << seed;
    faults += outcome.faults;
  }
  std::cout << count << " schedules of " << whose << ", " << faults << " faults\n";
  EXPECT_GT(faults, 5 * count);
}

// For each checker, a part of a statement and what to put in its place.
using Edits = std::map<std::string, std::pair<std::string, std::string>>;

void ExpectEachCaught(service::Task<> (Crowd::*act)(), const Edits& edits) {
  for (const auto& [checker, edit] : edits) {
    const auto is_caught = ::testing::Matches(::testing::Contains(::testing::StartsWith(checker)));
    uint64_t seed = 1;
    while (seed <= 200 && !is_caught(Simulate(seed, {.edits = {edit}}, act).violations)) ++seed;
    EXPECT_LE(seed, 200) << checker;
    std::cout << checker << ": schedule " << seed << '\n' << std::flush;
  }
}

TEST(Simulation, EveryScheduleKeepsEveryPromiseToPlayers) {
  ExpectEveryPromiseKept(&Crowd::Live, "players");
}

TEST(Simulation, EveryScheduleKeepsEveryPromiseToAClub) {
  ExpectEveryPromiseKept(&Crowd::Meet, "a club");
}

TEST(Simulation, EachCheckerOfPlayersCatchesAStatementThatBreaksItsPromise) {
  const Edits edits = {
      {"ASignedOutTokenNeverActs", {"SET player = NULL, since = $3", "SET since = $3"}},
      {"OneCodeGivesOneDevice", {"AND device IS NULL AND expires", "AND expires"}},
      {"WatchPlayerComesToAgreeWithTheStore",
       {"(topics) VALUES ($1)", "(topics) VALUES (substr($1, 1, 0))"}},
      {"AnErasureFinishes", {"AND leased_until <= $2", "AND leased_until = 0"}}};
  ExpectEachCaught(&Crowd::Live, edits);
}

TEST(Simulation, EachCheckerOfAClubCatchesAStatementThatBreaksItsPromise) {
  const Edits edits = {
      {"ASeekMakesAtMostOneGame",
       {"AND closed IS NULL AND condition_held()", "AND condition_held()"}},
      {"ACancelAndAPairingHaveOneOutcome",
       {"$3 WHERE id = $1 AND closed IS NULL", "$3 WHERE id = $1"}},
      {"NobodyIsPairedIntoTwoQuickGames", {"AND began > $3", "AND began < $3"}},
      {"EachRatedGameCountsOnce", {"games = $6 WHERE", "games = $6 + 1 WHERE"}},
      {"EachRoundIsMadeOnce", {"AND version = $2 AND condition_held()", "AND condition_held()"}},
      {"StandingsAgreeWithTheGames",
       {"outcome = $2 WHERE game = $1 AND condition",
        "outcome = 1 + 0 * $2 WHERE game = $1 AND condition"}}};
  ExpectEachCaught(&Crowd::Meet, edits);
}

TEST(Simulation, ASeedDecidesTheWholeRun) {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    EXPECT_EQ(Simulate(seed), Simulate(seed));
    EXPECT_NE(Simulate(seed), Simulate(seed + 1));
  }
}

TEST(Simulation, ADatabaseThatDropsAMoveIsCaughtAndTheFailureReplays) {
  DatabaseFaults sabotage;
  sabotage.rewrite = [](service::SqlStatement& statement) {
    const service::GamePtr game =
        service::DecodeGame(service::BlobOf(statement.parameters[4])).value();
    if (!game->position().over() || game->settings().has_bot()) return;
    statement.text = "UPDATE games SET version = version WHERE id = $1";
    statement.parameters.resize(1);
  };
  uint64_t seed = 1;
  while (seed < 100 && Simulate(seed, sabotage).violations.empty()) ++seed;
  const Outcome outcome = Simulate(seed, sabotage);
  EXPECT_THAT(outcome.violations,
              ::testing::Contains(::testing::StartsWith("NoAnsweredMoveIsLost")));
  EXPECT_EQ(Simulate(seed, sabotage), outcome);
}

TEST(Simulation, AStatementThatIgnoresTheVersionIsCaught) {
  DatabaseFaults sabotage;
  sabotage.rewrite = [](service::SqlStatement& statement) {
    absl::StrReplaceAll({{" AND version = $2", ""}}, &statement.text);
  };
  uint64_t seed = 1;
  while (seed <= 100 && Simulate(seed, sabotage).violations.empty()) ++seed;
  EXPECT_LE(seed, 100);
}

}  // namespace
}  // namespace tictactoe::testing
