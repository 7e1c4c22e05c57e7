// What the search and the solver ask of a network.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "tictactoe/engine/network.h"

namespace tictactoe {

struct PatternNetwork;

// No score from a network is greater, so that none can pass for a proof.
inline constexpr int kMaxGuess = 4000;

// A score for each cell of one board, by the cell's number.
using CellScores = std::array<int16_t, 10>;

// Scores unfinished positions of Ultimate, in units of kScoreScale. It is quickest when each
// position resembles the last, but a score never depends on what was asked before.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // For the side to move.
  virtual int Score(const Position& position) = 0;
  // Sets the score, for the side that makes it, of the move in each of `cells` of `board`. Each
  // must be legal, and must not end the game.
  virtual void ScoreMoves(const Position& position, int board, Squares cells,
                          CellScores& scores) = 0;
};

// `network` must outlive the evaluator.
std::unique_ptr<Evaluator> MakeEvaluator(const Network& network);
// The same, and the network must not change. About `memory_bytes` hold the patterns last seen.
std::unique_ptr<Evaluator> MakeEvaluator(const PatternNetwork& network, size_t memory_bytes);

}  // namespace tictactoe
