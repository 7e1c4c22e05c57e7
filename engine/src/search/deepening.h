// A whole search: ever deeper passes of alpha-beta, which take turns with the solver once a proof
// is within reach.
#pragma once

#include <cstdint>

#include "src/network/evaluator.h"
#include "src/search/alpha_beta.h"
#include "src/search/calibration.h"
#include "src/search/meter.h"
#include "src/search/solver.h"
#include "tictactoe/engine/search.h"

namespace tictactoe {

class Deepening {
 public:
  // `evaluator` must outlive this. An eighth of the memory is left for it.
  Deepening(size_t memory_bytes, Evaluator& evaluator);

  // As Searcher's. An unproven score is read off `curve`.
  Analysis Search(const Position& position, const SearchLimits& limits, ScoreCurve curve = {});
  void Forget();

  // What the last search scored, before any curve. A proven win is at least kProven.
  int score() const { return score_; }

 private:
  void Deepen(int max_depth);
  // Searches to `depth` in a window around the last score. False if a limit cut it short.
  bool Iterate(int depth);
  // Tries to settle win, draw or loss, with `nodes` for each side's attempt to win.
  bool Solve(uint64_t nodes);
  Solver::Verdict CanWin(const Position& position, Mark attacker, uint64_t nodes);
  // With the result proved, looks for a while for the quickest win or the slowest loss.
  void FindExactLength();
  void SolveClassic();

  Meter meter_;
  AlphaBeta alpha_beta_;
  Solver solver_;

  Position root_;
  std::optional<Move> except_;
  int depth_ = 0;
  int score_ = 0;
  bool drawn_ = false;
};

}  // namespace tictactoe
