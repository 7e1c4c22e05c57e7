// Records and positions, as people write them.
#include "tests/support/records.h"

#include "gmock/gmock.h"

namespace tictactoe::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// The moves, or the error.
std::string Reading(const std::string& text, const ReadOptions& options = {}) {
  const Record record = ReadGame(text, options);
  return record.error.empty() ? WriteRecord(record.moves) : record.error;
}

TEST(Records, TagsNumbersCommentsAndResultsAreRead) {
  for (const char* text :
       {"[X \"a\"]\n[O \"b # {\"]\n[Result \"0-1\"]\n\n1. 5-5 5-2 2. 2-8 8-5 0-1",
        "1.55 52 2.28 85 *", "1. 55 2. 52 3. 28 4. 85 1/2-1/2",
        "55 {a\ncomment} 1... 52{!} 28 85 \u00BD-\u00BD", "e5 E6 e7 e2",
        "55 {my\n#1 pick} 52\n28 {ok} 85", "1. 55 52?! 2. 28?? 85!",
        "55 $1 52$2 +- 28 = 85 \u00B1 1\u20130",
        "1. 55 52 (1... 51 2. 15 (2. 11# {)})) 2. 28 2\u2026 85",
        "[X \u201CAnn\u201D]\n[Variant \u201Eultimate\u201C] 55 52 28 85"}) {
    EXPECT_EQ(Reading(text), "55 52 28 85") << text;
  }
  EXPECT_EQ(ReadGame("[Result \"1-0\"] 5", {}).result, Outcome::kXWon);
  EXPECT_EQ(ReadGame("5 0-1", {}).result, Outcome::kOWon);
}

TEST(Records, NumberedMovesOfClassicAreNotTakenForUltimate) {
  EXPECT_EQ(Reading("1.5 1 2.9 3"), "5 1 9 3");
  EXPECT_EQ(Reading("1.5 2.1 3.9"), "5 1 9");
  EXPECT_EQ(Reading("1.5 5.1"), "15 51");
}

TEST(Records, AFileGivesEachOfItsGamesUpToOneThatFails) {
  std::vector<std::string> read;
  for (const Record& game : ReadGames("5 1 1-0 55 *\n[X \"a\"] 9\n[X \"b\"] 5 5 * 1", {})) {
    read.push_back(game.error.empty() ? WriteRecord(game.moves) : game.error.substr(0, 6));
  }
  EXPECT_THAT(read, ::testing::ElementsAre("5 1", "55", "9", "Move 2"));
}

TEST(Records, TagsCarryTheTiebreakAndTheStartOfAPosition) {
  const std::string start = WritePosition(ReadRecord("55", kUltimate).position);
  const std::string most_boards = "[Tiebreak \"most_boards\"] ";
  EXPECT_EQ(ReadGame(most_boards + start, {}).position, ReadRecord("55", kMostBoards).position);
  const std::string line = most_boards + "[Position \"" + start + "\"] 51";
  EXPECT_EQ(ReadGame(line, {}).position, ReadRecord("55 51", kMostBoards).position);
  EXPECT_THAT(ReadRecord(line, kMostBoards).error, HasSubstr("looks like a position"));
}

TEST(Records, WhatCouldBeMisreadIsRefusedWithItsCause) {
  for (const auto& [text, cause] : {std::pair("55 1-0 55 0-1", "several games"),
                                    {"55\n[X \"a\"]\n55", "several games"},
                                    {"#1 55\n#2 51", "comments here, and no move"},
                                    {"5 1 7.", "Move 3"},
                                    {"[FEN \"9/9\"] 55", "Position tag"},
                                    {"(55 51)", "follows a move"},
                                    {"55 (51", "has no )"},
                                    {"55 51)", "follows a move"},
                                    {"?", "Move 1"},
                                    {"1 1\n0 0", "add --variant=classic"},
                                    {"5 1 3.", "Move 3"},
                                    {"55 {51", "has no }"},
                                    {"[55, 51]", "A tag looks like"},
                                    {"4 4\n3 3", "--notation=rowcol"},
                                    {"4 5\n3 6", "--notation=rowcol"}}) {
    EXPECT_THAT(Reading(text), HasSubstr(cause)) << text;
  }
  EXPECT_THAT(Reading(std::string(81, '.')), StartsWith("A position is boards 1 to 9"));
  EXPECT_THAT(Reading(std::string("\xFF\xFE#\0\0\xD8\n\0", 8) + std::string("5\0", 2)),
              StartsWith("Move 1"));
}

TEST(Records, AStatedVariantOrNotationIsNeverOverridden) {
  EXPECT_THAT(Reading("31 12", {Variant::kClassic}), HasSubstr("A classic move"));
  EXPECT_THAT(Reading("[Variant \"ultimate\"] 5", {Variant::kClassic}), HasSubstr("Variant tag"));
  EXPECT_EQ(Reading("4 5\n3 6", {Variant::kClassic}), "4 5 3 6");
  EXPECT_THAT(ReadRecord("[Tiebreak \"most_boards\"] 55", kUltimate).error,
              HasSubstr("Tiebreak tag"));
  EXPECT_EQ(Reading("# game 1"), "");
  EXPECT_EQ(Reading("1 3\n4 8\n7"), "1 3 4 8 7");
  EXPECT_EQ(Reading("-1 -1\n4 4\n3 3", {.notation = Notation::kRowColumn}), "55 51");
  EXPECT_EQ(Reading("1 1\n0 2", {Variant::kClassic, {}, Notation::kRowColumn}), "5 3");
  EXPECT_THAT(Reading("4 4 3", {.notation = Notation::kRowColumn}), HasSubstr("from 0 to 8"));
}

TEST(Records, EveryGameAndPositionReadsBackAsWritten) {
  const std::vector<std::pair<std::string, std::string>> tags = {{"X", R"(a "b" \ ] #)"}};
  for (uint64_t seed = 0; seed < 90; ++seed) {
    const Rules rules = std::array{kClassic, kUltimate, kMostBoards}[seed % 3];
    const Record game = FindRecord(rules, &Position::over, seed);
    const Record again = ReadGame(WriteGame(rules, game.moves, game.position.outcome(), tags), {});
    ASSERT_EQ(again.position, game.position) << again.error;
    EXPECT_EQ(again.result, game.position.outcome());
    Position position(rules);
    for (const Move move : game.moves) {
      position.Play(move);
      const Record read = ReadGame(WritePosition(position), {.tiebreak = rules.tiebreak});
      ASSERT_EQ(read.error, "") << WritePosition(position);
      ASSERT_EQ(read.position, position);
    }
  }
}

TEST(Positions, AnImpossibleOneIsRefusedWithItsCause) {
  const std::string after_55 = WritePosition(ReadRecord("55", kUltimate).position).substr(0, 90);
  const std::string one_won =
      WritePosition(ReadRecord(kBoardOneJustWon, kUltimate).position).substr(0, 90);
  for (const auto& [text, cause] :
       {std::pair<std::string, const char*>("xx....... o", "X has 2 marks"),
        {"x........ x", "so it is O to move"},
        {"xxxooo... x", "Both sides have a line"},
        {"xxxoo.o.. x", "X has won"},
        {"x........", "A classic position is"},
        {after_55 + "o 4", "no mark in a cell 4"},
        {after_55 + "o -", "one must be forced"},
        {after_55 + "o 0", "A position is"},
        {one_won + "o 1", "Board 1 is closed"}}) {
    EXPECT_THAT(Reading(text), HasSubstr(cause)) << text;
  }
  EXPECT_EQ(Reading("1", {.position = "....X.... O"}), "1");
}

TEST(Positions, AFenCountsRowsFromTheTop) {
  EXPECT_EQ(ReadFen("9/9/9/3o5/4x4/9/9/9/9 X 0 d6", Tiebreak::kNone).position,
            ReadRecord("55 51", kUltimate).position);
  EXPECT_EQ(ReadFen("9/9/9/3x5/4o4/9/9/9/9 O 0 d6", Tiebreak::kNone).position,
            ReadRecord("55 51", kUltimate).position);
  for (const char* bad :
       {"9/9 X 0 0000", "9/9/9/9/9/9/9/9/9x X 0 0000", "9/9/9/9/9/9/9/9/9/9 X 0 0000"}) {
    EXPECT_THAT(ReadFen(bad, Tiebreak::kNone).error, StartsWith("A FEN is")) << bad;
  }
}

}  // namespace
}  // namespace tictactoe::testing
