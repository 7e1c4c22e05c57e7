// From the search's scores to the results that follow them.
#pragma once

#include <cmath>

#include "tictactoe/engine/network.h"

namespace tictactoe {

// The shipped network learned from weak and partly random play, in which an advantage counts for
// less than it does between strong players. `tictactoe-quality scores` measures by how much.
inline double Calibrate(int score, const Position& position) {
  constexpr double kWithNoTiebreak = 1.55;
  constexpr double kWithMostBoards = 2.2;
  return score * (position.rules().tiebreak == Tiebreak::kNone ? kWithNoTiebreak : kWithMostBoards);
}

// Rounded, so that no processor's last digit shows.
inline double ExpectedResult(double score) {
  constexpr double kSteps = 10'000;
  return std::round(kSteps / (1 + std::exp(-score / kScoreScale))) / kSteps;
}

}  // namespace tictactoe
