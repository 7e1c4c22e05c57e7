#include <cmath>
#include <map>

#include "gmock/gmock.h"
#include "tests/engine/oracle.h"
#include "tests/support/records.h"

namespace tictactoe::testing {
namespace {

static_assert(std::is_trivially_copyable_v<Position> && sizeof(Position) <= 64);

Position After(const std::string& record, Rules rules = kUltimate) {
  const Record read = ReadRecord(record, rules);
  EXPECT_EQ(read.error, "");
  return read.position;
}

Squares DrawnBoards(const Position& position) {
  Squares drawn = 0;
  for (const int board : Each(kAllSquares))
    drawn |= position.BoardOutcome(board) == Outcome::kDrawn ? Square(board) : 0;
  return drawn;
}

void TallyEndings(const Position& position, std::map<Outcome, int>& endings) {
  if (position.over()) ++endings[position.outcome()];
  for (const Move move : position.LegalMoves()) TallyEndings(position.After(move), endings);
}

TEST(Classic, AllGamesSplitAsKnown) {
  std::map<Outcome, int> endings;
  TallyEndings(Position(kClassic), endings);
  EXPECT_EQ(endings,
            (std::map<Outcome, int>{
                {Outcome::kXWon, 131184}, {Outcome::kOWon, 77904}, {Outcome::kDrawn, 46080}}));
}

TEST(Classic, PerftIsAsKnown) {
  for (int depth = 0;
       const uint64_t count : {1, 9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0}) {
    EXPECT_EQ(Perft(Position(kClassic), depth++), count);
  }
}

TEST(Classic, ALineWinsAndAFurtherMoveIsRefused) {
  const Position position = After("1 3 4 8 7", kClassic);
  EXPECT_EQ(position.outcome(), Outcome::kXWon);
  EXPECT_EQ(position.WinningLine(), Square(1) | Square(4) | Square(7));
  EXPECT_EQ(position.Check({0, 2}), Illegal::kGameOver);
}

TEST(Classic, AWinOnTheNinthMoveIsAWin) {
  const Position position = After("1 2 3 4 5 6 8 7 9", kClassic);
  EXPECT_EQ(position.outcome(), Outcome::kXWon);
}

TEST(Classic, OfTwoLinesTheRowIsReported) {
  EXPECT_EQ(After("2 5 3 6 4 8 7 9 1", kClassic).WinningLine(), Square(1) | Square(2) | Square(3));
}

TEST(Ultimate, PerftIsAsKnown) {
  for (int depth = 1;
       const uint64_t count : {81, 720, 6336, 55080, 473256, 4020960, 33782544, 281067408}) {
    EXPECT_EQ(Perft(Position(kUltimate), depth++), count);
  }
}

TEST(KnownFault, AFreeMovePlacesTheMoversMark) {
  for (const int board : {2, 3, 4})
    EXPECT_EQ(After(kBoardOneJustWon).After(MoveAt(board, 5)).MarkAt(board, 5), Mark::kO);
}

TEST(KnownFault, TheGameGoesOnWhenOneSmallBoardEnds) {
  EXPECT_EQ(After(kBoardOneJustWon).BoardOutcome(1), Outcome::kXWon);
  EXPECT_FALSE(After(kBoardOneJustWon).over());
}

TEST(KnownFault, APlayerSentToTheBoardJustWonMayPlayInAnyOther) {
  EXPECT_EQ(After(kBoardOneJustWon).required_board(), 0);
  EXPECT_EQ(After(kBoardOneJustWon).LegalMoves().size(), 8 * 9 - 2);
}

TEST(KnownFault, APlayerSentToAFullBoardMayPlayInAnyOpenOne) {
  const auto can_send_to_full = [](const Position& p) {
    return p.required_board() != 0 && (DrawnBoards(p) & p.free(p.required_board())) &&
           Count(p.open_boards()) > 4;
  };
  const Position before = FindRecord(kUltimate, can_send_to_full).position;
  const int full = *Each(DrawnBoards(before) & before.free(before.required_board()));
  const Position after = before.After(MoveAt(before.required_board(), full));
  EXPECT_EQ(after.required_board(), 0);
  EXPECT_GT(Count(after.playable_boards()), 1);
  EXPECT_FALSE(after.LegalMoves().empty());
}

TEST(KnownFault, WithNoMoveLeftADrawIsDeclared) {
  const auto stuck = [](const Position& p) {
    return p.LegalMoves().empty() && !HasLine(p.boards_won(Mark::kX)) &&
           !HasLine(p.boards_won(Mark::kO));
  };
  EXPECT_EQ(FindRecord(kUltimate, stuck).position.outcome(), Outcome::kDrawn);
}

TEST(KnownFault, ThreeDrawnBoardsAreNotALine) {
  const auto drawn_line = [](const Position& p) {
    return HasLine(DrawnBoards(p)) && Count(p.boards_won(Mark::kX) | p.boards_won(Mark::kO)) < 3;
  };
  const Position position = FindRecord(kUltimate, drawn_line).position;
  EXPECT_FALSE(position.over());
  EXPECT_EQ(position.WinningLine(), 0);
}

TEST(KnownFault, ATakenCellDoesNotUseUpTheTurn) {
  const Record record = ReadRecord("5 5", kClassic);
  EXPECT_EQ(record.position.Check({0, 5}), Illegal::kCellTaken);
  EXPECT_EQ(record.position.turn(), Mark::kO);
}

TEST(KnownFault, AWonBoardIsNotPlayable) {
  const Position position = After(kBoardOneJustWon);
  EXPECT_EQ(position.Check({1, 5}), Illegal::kBoardClosed);
  for (const Move move : position.LegalMoves()) EXPECT_NE(move.board, 1);
}

TEST(KnownFault, AnOutOfRangeCellIsRefusedWithoutACrash) {
  for (const Rules rules : {kClassic, kUltimate}) {
    int legal = 0;
    for (int board = 0; board < 256; ++board) {
      for (int cell = 0; cell < 256; ++cell)
        legal += Position(rules).Check(MoveAt(board, cell)) == Illegal::kOutOfRange ? 0 : 1;
    }
    EXPECT_EQ(legal, rules == kClassic ? 9 : 81);
    EXPECT_FALSE(Position(rules).InRange(rules == kClassic ? 0 : 5, 256 + 5));
  }
}

// The rules again, as plainly as they can be put, sharing nothing with the engine.
struct Model {
  using Grid = std::array<char, 9>;  // 'X', 'O', '.' for free, or '=' for a drawn board.

  static char Result(const Grid& g) {
    for (const auto& [a, b, c] : std::vector<std::array<int, 3>>{{0, 1, 2},
                                                                 {3, 4, 5},
                                                                 {6, 7, 8},
                                                                 {0, 3, 6},
                                                                 {1, 4, 7},
                                                                 {2, 5, 8},
                                                                 {0, 4, 8},
                                                                 {2, 4, 6}}) {
      if (g[a] == g[b] && g[b] == g[c] && (g[a] == 'X' || g[a] == 'O')) return g[a];
    }
    return std::ranges::count(g, '.') > 0 ? '.' : '=';
  }

  explicit Model(bool most_boards) : most_boards(most_boards) {
    for (Grid& board : boards) board.fill('.');
  }

  char GameResult() const {
    Grid results{};
    std::ranges::transform(boards, results.begin(), Result);
    const auto lead = std::ranges::count(results, 'X') - std::ranges::count(results, 'O');
    if (Result(results) == '=' && most_boards && lead != 0) return lead > 0 ? 'X' : 'O';
    return Result(results);
  }

  std::vector<Move> Legal() const {
    std::vector<Move> moves;
    const bool free_choice = sent_to < 0 || Result(boards[sent_to]) != '.';
    for (int b = 0; b < 9 && GameResult() == '.'; ++b) {
      if (Result(boards[b]) != '.' || (!free_choice && b != sent_to)) continue;
      for (int c = 0; c < 9; ++c) {
        if (boards[b][c] == '.') moves.push_back(MoveAt(b + 1, c + 1));
      }
    }
    return moves;
  }

  void Play(Move move) {
    boards[move.board - 1][move.cell - 1] = turn;
    sent_to = move.cell - 1;
    turn = turn == 'X' ? 'O' : 'X';
  }

  bool most_boards;
  std::array<Grid, 9> boards{};
  int sent_to = -1;
  char turn = 'X';
};

char Symbol(Outcome outcome) { return ".XO="[static_cast<int>(outcome)]; }

TEST(Ultimate, AgreesWithAPlainModel) {
  Random random(7);
  for (int game = 0; game < 400; ++game) {
    Position position(game % 2 ? kMostBoards : kUltimate);
    for (Model model(game % 2 != 0);;) {
      const std::vector<Move> legal = model.Legal();
      ASSERT_TRUE(std::ranges::equal(position.LegalMoves(), legal));
      ASSERT_EQ(position.CountMoves(), std::ssize(legal));
      ASSERT_EQ(Symbol(position.outcome()), model.GameResult());
      for (int board = 1; board <= 9; ++board) {
        ASSERT_EQ(Symbol(position.BoardOutcome(board)), Model::Result(model.boards[board - 1]));
        for (int cell = 1; cell <= 9; ++cell) {
          const std::optional<Mark> mark = position.MarkAt(board, cell);
          ASSERT_EQ(mark ? Letter(*mark) : '.', model.boards[board - 1][cell - 1]);
          ASSERT_EQ(!position.Check(MoveAt(board, cell)),
                    std::ranges::binary_search(legal, MoveAt(board, cell)));
        }
      }
      if (legal.empty()) break;
      // A random move is the one that the same draw picks from the list, so it is uniform.
      const Move expected = legal[Random(random).Below(position.CountMoves())];
      ASSERT_EQ(RandomMove(position, random), expected);
      position.Play(expected);
      model.Play(expected);
    }
  }
}

TEST(Ultimate, APlayoutIsRandomMovesToTheEnd) {
  for (uint64_t seed = 0; seed < 600; ++seed) {
    const Rules rules = std::array{kClassic, kUltimate, kMostBoards}[seed % 3];
    Random random(seed);
    EXPECT_EQ(Playout(Position(rules), random),
              FindRecord(rules, &Position::over, seed).position.outcome());
  }
}

// The exact chance that random play ends in `outcome`.
double ChanceOf(Outcome outcome, const Position& position) {
  if (position.over()) return position.outcome() == outcome ? 1 : 0;
  double sum = 0;
  for (const Move move : position.LegalMoves()) sum += ChanceOf(outcome, position.After(move));
  return sum / position.CountMoves();
}

TEST(Ultimate, PlayoutsInStepEndAsOftenInEachWayAsRandomPlayShould) {
  constexpr int kCount = 2001;  // Not a whole number of batches.
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const Rules rules = std::array{kClassic, kUltimate, kMostBoards}[seed % 3];
    const Position position =
        FindRecord(
            rules, [](const Position& one) { return one.free_cells() <= 7; }, seed)
            .position;
    Random random(seed);
    OutcomeCounts counts = Playouts(position, kCount, random);
    EXPECT_EQ(counts[Outcome::kXWon] + counts[Outcome::kOWon] + counts[Outcome::kDrawn], kCount);
    for (const Outcome outcome : {Outcome::kXWon, Outcome::kOWon, Outcome::kDrawn}) {
      const double chance = ChanceOf(outcome, position);
      const double deviation = std::sqrt(kCount * chance * (1 - chance));
      EXPECT_NEAR(counts[outcome], kCount * chance, 4 * deviation) << "seed " << seed;
    }
  }
}

TEST(Ultimate, WholeGamesInStepEndLikeThoseOneAtATime) {
  constexpr int kCount = 20'000;
  Random random(1);
  OutcomeCounts in_step = Playouts(Position(kUltimate), kCount, random);
  OutcomeCounts singly{};
  for (int i = 0; i < kCount; ++i) ++singly[Playout(Position(kUltimate), random)];
  for (const Outcome outcome : {Outcome::kXWon, Outcome::kOWon, Outcome::kDrawn})
    EXPECT_NEAR(in_step[outcome], singly[outcome], 300);  // Three standard deviations.
}

TEST_F(OracleTest, EveryGameHasItsMoveCountsAndResult) {
  for (const OracleEntry& game : Read("games.jsonl")) {
    Position position(kUltimate);
    std::vector<uint64_t> counts;
    for (const Move move : game.Moves("moves")) {
      counts.push_back(position.LegalMoves().size());
      ASSERT_FALSE(position.Check(move));
      position.Play(move);
    }
    EXPECT_EQ(counts, game.Numbers("legal_counts"));
    EXPECT_EQ(
        position.outcome() == Outcome::kDrawn ? "draw" : std::string(1, Symbol(position.outcome())),
        game.Text("result"));
  }
}

TEST_F(OracleTest, EveryPositionHasItsPerft) {
  for (const OracleEntry& entry : Read("perft.jsonl")) {
    const Position position = After(WriteRecord(entry.Moves("moves")));
    for (int depth = 1; const uint64_t count : entry.Numbers("perft"))
      EXPECT_EQ(Perft(position, depth++), count);
  }
}

}  // namespace
}  // namespace tictactoe::testing
