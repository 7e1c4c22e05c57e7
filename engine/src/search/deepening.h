// A whole search: ever deeper passes of alpha-beta, which take turns with the solver once a proof
// is within reach.
#pragma once

#include <cstdint>
#include <memory>

#include "src/network/evaluator.h"
#include "src/search/alpha_beta.h"
#include "src/search/calibration.h"
#include "src/search/meter.h"
#include "src/search/solver.h"
#include "tictactoe/engine/search.h"

namespace tictactoe {

class Deepening {
 public:
  // `network` must outlive this.
  Deepening(size_t memory_bytes, const Network& network);
  Deepening(size_t memory_bytes, const PatternNetwork& network);

  // As Searcher's. An unproven score is read off `curve`.
  Analysis Search(const Position& position, const SearchLimits& limits, ScoreCurve curve = {});
  void Forget();

 private:
  Deepening(size_t memory_bytes, std::unique_ptr<Evaluator> evaluator);

  void Deepen(int max_depth);
  // Searches to `depth` in a window around the last score. False if a limit cut it short.
  bool Iterate(int depth);
  // Tries to settle win, draw or loss, with `nodes` for each side's attempt to win.
  bool Solve(uint64_t nodes);
  Solver::Verdict CanWin(const Position& position, Mark attacker, uint64_t nodes);
  // With the result proved, looks for a while for the quickest win or the slowest loss.
  void FindExactLength();
  void SolveClassic();

  std::unique_ptr<Evaluator> evaluator_;
  Meter meter_;
  AlphaBeta alpha_beta_;
  Solver solver_;

  Position root_;
  int depth_ = 0;
  int score_ = 0;
  bool drawn_ = false;
};

}  // namespace tictactoe
