// Scores unfinished positions of Ultimate with a network, in units of kScoreScale.
//
// It keeps the rows of recent patterns, and their sum for the last position that each side saw, so
// that a new position costs only the grids that differ. A score never depends on what came before.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/network/pattern_network.h"

namespace tictactoe {

// No score from a network is greater, so that none can pass for a proof.
inline constexpr int kMaxGuess = 4000;

// A score for each cell of one board, by the cell's number.
using CellScores = std::array<int16_t, 10>;

class Evaluator {
 public:
  // `network` must outlive this, and not change. About `memory_bytes` hold the patterns last seen.
  Evaluator(const PatternNetwork& network, size_t memory_bytes);

  // For the side to move.
  int Score(const Position& position, Aim aim);
  // Sets the score, for the side that makes it, of the move in each of `cells` of `board`. Each
  // must be legal, and must not end the game.
  void ScoreMoves(const Position& position, Aim aim, int board, Squares cells, CellScores& scores);

 private:
  using Row = PatternRow;

  // Rows by a number, such as their grid's, and a pattern.
  class RowCache {
   public:
    explicit RowCache(size_t bytes);

    // Calls `make` on the row if it is not there. It lasts until the next call.
    template <typename Make>
    const Row& Find(int number, Pattern pattern, const Make& make);

   private:
    std::vector<uint32_t> keys_;
    std::vector<Row> rows_;
  };

  // No grid has this pattern. Its row is zero.
  static constexpr Pattern kLeftOut = {1, 1};

  struct View {
    View() { patterns.fill(kLeftOut); }

    Row sum{};
    std::array<Row, 10> rows{};
    std::array<Pattern, 10> patterns;
  };

  const Row& GridRow(int grid, Pattern pattern);
  const Row& ContextRow(int context, Pattern required);
  // The sum of the rows of every grid but `board`.
  const Row& SumWithout(int board, const Position& position, Mark viewer);
  // As Score. It is quickest if `board` is all that has changed since the last position.
  int ScoreAround(int board, const Position& position, Aim aim);
  // `required` is the pattern of the required board, if `context` has one.
  int Finish(const Row& others, const Row& board, Aim aim, int context, Pattern required);

  std::array<View, 2> views_;
  const PatternNetwork& network_;
  const HeadKernel run_head_ = HeadKernels().back();
  RowCache grid_rows_;
  RowCache context_rows_;
};

}  // namespace tictactoe
