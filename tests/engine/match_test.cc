// tictactoe-match's sequential test, records and forfeits.
#include "clients/match/statistics.h"
#include "gmock/gmock.h"
#include "tests/support/process.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::testing {
namespace {

using match::Sprt;
using ::testing::HasSubstr;

// Of 400 matches with no draws, in which the first engine truly leads by `elo`.
int CountPasses(const Sprt& sprt, double elo) {
  Random random(1);
  const auto play = [&] { return random.Below(10'000) < 10'000 * match::ScoreOf(elo) ? 1 : 0; };
  int passes = 0;
  for (int trial = 0; trial < 400; ++trial) {
    match::PairScores scores;
    while (sprt.Judge(scores) == Sprt::Verdict::kUndecided) scores.Add((play() + play()) / 2.0);
    passes += sprt.Judge(scores) == Sprt::Verdict::kPassed ? 1 : 0;
  }
  return passes;
}

std::string EngineAtLevel(int level) {
  return "ugi,Hash=1,Level=" + std::to_string(level) + ":" + Binary("tictactoe-engine");
}

TEST(SequentialTest, ErrsAboutOneTimeInTwentyAtEitherBound) {
  const Sprt sprt = {.elo0 = 0, .elo1 = 40};
  EXPECT_NEAR(CountPasses(sprt, 0), 20, 12);
  EXPECT_NEAR(CountPasses(sprt, 40), 380, 12);
}

TEST(SequentialTest, StopsAMatchAndSetsItsExitCode) {
  const auto play = [](int first, int second, const std::string& games) {
    return Execute({Binary("tictactoe-match"), "--sprt", "--elo1=200", "--games=" + games,
                    EngineAtLevel(first), EngineAtLevel(second)});
  };
  const Ran stronger = play(6, 1, "1000");
  EXPECT_EQ(stronger.code, 0);
  EXPECT_THAT(stronger.output, ::testing::ContainsRegex("^[0-9]{1,2} games.*passed"));
  const Ran weaker = play(1, 6, "1000");
  EXPECT_EQ(weaker.code, 2);
  EXPECT_THAT(weaker.output, HasSubstr("failed"));
  const Ran brief = play(6, 1, "2");
  EXPECT_EQ(brief.code, 2);
  EXPECT_THAT(brief.output, HasSubstr("undecided after 2 games"));
}

TEST(LevelFinder, PlacesAnEngineThatPlaysAtAKnownLevel) {
  // Under a sanitizer the higher levels take minutes.
  for (const int level : kHasSanitizer ? std::vector{2} : std::vector{2, 4, 6}) {
    const Ran ran =
        Execute({Binary("tictactoe-match"), "--games=100", "level:" + std::to_string(level)});
    EXPECT_THAT(ran.output, HasSubstr("plays at about level " + std::to_string(level) + ","));
  }
  EXPECT_THAT(Execute({Binary("tictactoe-match"), EngineAtLevel(3)}).output,
              ::testing::ContainsRegex("^40 games.*about level [2-4],"));
  EXPECT_THAT(Execute({Binary("tictactoe-match"), "--games=2", "level:1"}).output,
              HasSubstr("cannot place it"));
  EXPECT_THAT(Execute({Binary("tictactoe-match"), "level:11"}).output,
              HasSubstr("level:1 to level:10"));
}

TEST(MatchRecords, ReadBackAsTheGamesThatWerePlayed) {
  const Scratch folder;
  const Ran ran =
      Execute({Binary("tictactoe-match"), "--games=2", "--as=o", "--tiebreak=most_boards",
               "--records=" + folder / "games", EngineAtLevel(6), EngineAtLevel(1)});
  ASSERT_THAT(ran.output, HasSubstr("+2 =0 -0"));
  for (const char* name : {"games/0001.txt", "games/0002.txt"}) {
    const Record record = ReadGame(Contents(folder / name), {});
    EXPECT_EQ(record.error, "");
    EXPECT_EQ(record.position.rules().tiebreak, Tiebreak::kMostBoards);
    EXPECT_EQ(record.position.outcome(), Outcome::kOWon);
    EXPECT_EQ(record.result, Outcome::kOWon);
  }
}

TEST(MatchRecords, GiveTheReasonForEachForfeit) {
  for (const auto& [broken, reason] :
       {std::pair("ugi:true", "at move 1: it ended without moving"),
        std::pair("ugi:printf 'ugiok\\nreadyok\\nbestmove z0\\n'", "which names no square"),
        std::pair("codingame:printf '4 4\\n4 4\\n'", "at move 3: it played 55. ")}) {
    const Scratch folder;
    const Ran ran = Execute({Binary("tictactoe-match"), "--games=2", "--opening_moves=0",
                             "--records=" + folder.path(), broken, EngineAtLevel(1)});
    EXPECT_THAT(ran.output, HasSubstr("game 1: engine 1 forfeits"));
    EXPECT_THAT(ran.output, HasSubstr(reason));
    const std::string text = Contents(folder / "0001.txt");
    EXPECT_THAT(text, HasSubstr(reason));
    EXPECT_EQ(ReadGame(text, {}).result, Outcome::kOWon);
  }
}

}  // namespace
}  // namespace tictactoe::testing
