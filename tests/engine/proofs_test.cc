// Proofs and scores, against a solver with no tricks.
#include <map>

#include "gmock/gmock.h"
#include "tests/support/records.h"
#include "tictactoe/engine/review.h"

namespace tictactoe::testing {
namespace {

// 1, 0 or -1 for the side to move. It stops only where no better value could change the result.
int PlainValue(const Position& position, int at_least = -1, int at_most = 1) {
  if (position.outcome() == Outcome::kDrawn) return 0;
  if (position.over()) return position.outcome() == WonBy(position.turn()) ? 1 : -1;
  for (const Move move : position.LegalMoves()) {
    at_least = std::max(at_least, -PlainValue(position.After(move), -at_most, -at_least));
    if (at_least >= at_most) break;
  }
  return at_least;
}

Proof AsProof(int value) { return std::array{Proof::kLoss, Proof::kDraw, Proof::kWin}[value + 1]; }

void ExpectRightProofs(int cells, uint64_t count) {
  Searcher searcher(1 << 18);  // Small, and never cleared.
  for (uint64_t seed = 0; seed < count; ++seed) {
    const auto is_small = [&](const Position& p) { return !p.over() && p.free_cells() <= cells; };
    const Position position =
        FindRecord(seed % 2 == 0 ? kUltimate : kMostBoards, is_small, seed).position;
    const int value = PlainValue(position);
    for (const uint64_t nodes : {uint64_t{100} << seed % 7, UINT64_MAX}) {
      const Analysis analysis = searcher.Search(position, {.nodes = nodes, .seed = seed});
      if (analysis.proof == Proof::kNone && nodes != UINT64_MAX) continue;
      ASSERT_EQ(analysis.proof, AsProof(value)) << WritePosition(position);
      ASSERT_EQ(-PlainValue(position.After(analysis.best_move())), value)
          << WritePosition(position);
    }
  }
}

TEST(Proofs, OfSmallEndingsAreRight) { ExpectRightProofs(12, 2000); }
TEST(Proofs, OfEndingsThatNeedProofNumbersAreRight) { ExpectRightProofs(20, 60); }

TEST(EveryMove, IsScoredExactlyInEveryClassicPosition) {
  std::map<std::string, Position> positions;
  for (std::vector stack = {Position(kClassic)}; !stack.empty();) {
    const Position position = stack.back();
    stack.pop_back();
    if (position.over() || !positions.emplace(WritePosition(position), position).second) continue;
    for (const Move move : position.LegalMoves()) stack.push_back(position.After(move));
  }
  ASSERT_EQ(positions.size(), 4520);
  Searcher searcher(1 << 20);
  for (const auto& [text, position] : positions) {
    const Analysis analysis = AnalyzeEveryMove(searcher, position, {.nodes = 1});
    ASSERT_EQ(analysis.moves.size(), position.CountMoves());
    ASSERT_EQ(analysis.proof, AsProof(PlainValue(position))) << text;
    ASSERT_TRUE(std::ranges::is_sorted(analysis.moves, std::greater<>(), &ScoredMove::score));
    for (const ScoredMove& scored : analysis.moves) {
      const int value = -PlainValue(position.After(scored.move));
      ASSERT_EQ(scored.proof, AsProof(value)) << text;
      ASSERT_EQ(scored.score, (value + 1) / 2.0) << text;
    }
  }
}

TEST(Proofs, WithAMoveLeftOutAreOfTheOthersAndSpoilNoLaterSearch) {
  Searcher searcher(1 << 18);
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const auto has_choice = [](const Position& p) {
      return p.CountMoves() > 1 && p.free_cells() <= 14;
    };
    const Position position =
        FindRecord(seed % 2 == 0 ? kUltimate : kMostBoards, has_choice, seed).position;
    const Move best = Searcher(1 << 16).Search(position, {}).best_move();
    int value = -1;
    for (const Move move : position.LegalMoves()) {
      if (move != best) value = std::max(value, -PlainValue(position.After(move)));
    }
    const Analysis others = searcher.Search(position, {.except = best});
    ASSERT_NE(others.best_move(), best);
    ASSERT_EQ(others.proof, AsProof(value)) << WritePosition(position);
    ASSERT_EQ(-PlainValue(position.After(others.best_move())), value);
    ASSERT_EQ(searcher.Search(position, {}).proof, AsProof(PlainValue(position)));
  }
}

}  // namespace
}  // namespace tictactoe::testing
