// From the search's scores to the results that follow them.
#pragma once

#include <cmath>

#include "tictactoe/engine/types.h"

namespace tictactoe {

// A network learns from quick games. Between strong players a small lead is more often held to a
// draw, and a large one more often wins. The default curve is the network's own.
struct ScoreCurve {
  double steepness = 1;
  double draw_margin = 0;  // The lead at which a win becomes as likely as not.

  // `lead` is in the network's log-odds.
  double ExpectedResult(double lead) const {
    return (ChanceOfWin(lead) + 1 - ChanceOfWin(-lead)) / 2;
  }

  double ChanceOfWin(double lead) const {
    return 1 / (1 + std::exp(-steepness * (lead - draw_margin)));
  }
};

// The curves that `tictactoe-quality scores` fits.
struct Calibration {
  ScoreCurve with_no_tiebreak;
  ScoreCurve with_most_boards;

  ScoreCurve For(Rules rules) const {
    return rules.tiebreak == Tiebreak::kNone ? with_no_tiebreak : with_most_boards;
  }
};

inline constexpr Calibration kNetworkCalibration = {{1.55}, {2.2}};
inline constexpr Calibration kPatternNetworkCalibration = {{4.4, 0.6}, {3.5, 0.45}};

}  // namespace tictactoe
