// The puzzles, the opening book and reviews.
#include <set>

#include "engine/src/book/pages.h"
#include "engine/training/plain_solver.h"
#include "gmock/gmock.h"
#include "tests/support/puzzles.h"
#include "tictactoe/engine/book.h"
#include "tictactoe/engine/levels.h"
#include "tictactoe/engine/review.h"

namespace tictactoe::testing {
namespace {

TEST(ShippedPuzzles, AreManyDistinctAndOfEveryLength) {
  std::set<Canonical::Key> positions;
  std::set<std::string> ids;
  std::set<int> lengths;
  const std::vector<ShippedPuzzle> puzzles = ShippedPuzzles();
  for (const ShippedPuzzle& puzzle : puzzles) {
    positions.insert(Canonical(puzzle.position).key);
    ids.insert(puzzle.id);
    lengths.insert(puzzle.length);
  }
  EXPECT_GE(puzzles.size(), 3000);
  EXPECT_EQ(positions.size(), puzzles.size());
  EXPECT_EQ(ids.size(), puzzles.size());
  EXPECT_THAT(lengths, ::testing::IsSupersetOf({1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST(ShippedPuzzles, HaveOneWinningMoveByASearchThatPrunesNothing) {
  const std::vector<ShippedPuzzle> puzzles = ShippedPuzzles();
  // A sanitizer makes this search many times slower, and the plain build checks them all.
  for (size_t i = 0; i < puzzles.size(); i += kHasSanitizer ? 50 : 1) {
    const ShippedPuzzle& puzzle = puzzles[i];
    const Move solution = ReadMove(puzzle.solution, Variant::kUltimate).value();
    ASSERT_EQ(training::LengthOfOnlyWin(puzzle.position, solution, 1'000'000), puzzle.length)
        << puzzle.id;
  }
  const Move wrong = ReadMove(WrongMoveIn(puzzles[0]), Variant::kUltimate).value();
  EXPECT_EQ(training::LengthOfOnlyWin(puzzles[0].position, wrong, 1'000'000), 0);
}

TEST(Book, GivesSymmetricPositionsTheSameScores) {
  for (const Rules rules : {kUltimate, kMostBoards}) {
    const std::vector<Move> line = LookUpOpening(Position(rules)).value().line;
    ASSERT_GE(line.size(), 2);
    for (const std::vector<Move>& record :
         {std::vector{MoveAt(1, 2)}, {line.begin(), line.end() - 1}}) {
      const Analysis plain = LookUpOpening(PositionAfter(rules.tiebreak, record)).value();
      for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
        Position position(rules);
        for (const Move move : record) position.Play(Turned(move, symmetry));
        const std::vector<ScoredMove> turned = LookUpOpening(position).value().moves;
        ASSERT_EQ(turned.size(), position.CountMoves());
        for (const ScoredMove& scored : plain.moves) {
          const auto same =
              std::ranges::find(turned, Turned(scored.move, symmetry), &ScoredMove::move);
          ASSERT_NE(same, turned.end());
          EXPECT_EQ(same->score, scored.score);
        }
      }
    }
  }
  EXPECT_FALSE(LookUpOpening(Position(kClassic)));
  EXPECT_FALSE(LookUpOpening(ReadRecord(kOutOfTheBook, kUltimate).position));
}

TEST(Book, GivesTheTopLevelsVarietyAtOnce) {
  Searcher searcher(0);
  std::set<std::vector<Move>> openings;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    std::vector<Move> moves;
    for (Position position(kUltimate); const auto known = LookUpOpening(position);
         position.Play(moves.back())) {
      moves.push_back(ChooseMove(searcher, position, kMaxLevel, {.nodes = 1, .seed = seed}));
      EXPECT_NEAR(std::ranges::find(known->moves, moves.back(), &ScoredMove::move)->score,
                  known->score, 0.05);
    }
    openings.insert(moves);
  }
  EXPECT_GE(openings.size(), 4);
}

TEST(Review, JudgesByWhatIsGivenAway) {
  EXPECT_EQ(Judge(0.05), Judgement::kGood);
  EXPECT_EQ(Judge(0.07), Judgement::kInaccuracy);
  EXPECT_EQ(Judge(0.15), Judgement::kMistake);
  EXPECT_EQ(Judge(0.3), Judgement::kBlunder);
}

TEST(Review, GivesEachPositionOneScoreAndNoWrongProof) {
  Searcher searcher(1 << 20);
  int proofs = 0;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const Rules rules = std::array{kClassic, kUltimate, kMostBoards}[seed % 3];
    std::vector<Move> moves = FindRecord(rules, &Position::over, seed).moves;
    moves.resize(moves.size() - seed % 2);
    Review review(rules, moves);
    while (review.first_judged() > 1) review.JudgeOneMore(searcher, {.nodes = 1500});

    Position position(rules);
    for (int number = 1; number <= std::ssize(moves); position.Play(moves[number++ - 1])) {
      const auto& [played, best, judgement, accuracy, punishment] = review.verdict(number);
      if (number > 1) {
        ASSERT_NEAR(best.score, 1 - review.verdict(number - 1).played.score, 1e-9);
      }
      ASSERT_EQ(best.move == played.move, best.score == played.score && best.proof == played.proof);
      ASSERT_EQ(judgement, Judge(best.score - played.score + 1e-9));
      ASSERT_FALSE(position.Check(best.move));
      Position later = position.After(played.move);
      for (const Move move : punishment) {
        ASSERT_FALSE(later.Check(move));
        later.Play(move);
      }
      for (const ScoredMove& scored : {played, best}) {
        if (scored.proof == Proof::kNone || position.free_cells() > 12) continue;
        const auto wins = [&](Mark mark) {
          return training::PlainSolver(mark, UINT64_MAX).Wins(position.After(scored.move));
        };
        ASSERT_EQ(wins(position.turn()), scored.proof == Proof::kWin);
        ASSERT_EQ(wins(Opponent(position.turn())), scored.proof == Proof::kLoss);
        ++proofs;
      }
    }
  }
  EXPECT_GT(proofs, 400);
}

}  // namespace
}  // namespace tictactoe::testing
