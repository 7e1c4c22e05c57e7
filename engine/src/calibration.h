// From the search's scores to the results that follow them.
#pragma once

#include "tictactoe/engine/types.h"

namespace tictactoe {

// A network learns from quick games, in which an advantage counts for less than it does between
// strong players. So its log-odds are stretched by a factor that `tictactoe-quality scores` fits.
struct Calibration {
  double with_no_tiebreak = 1;
  double with_most_boards = 1;

  double For(Rules rules) const {
    return rules.tiebreak == Tiebreak::kNone ? with_no_tiebreak : with_most_boards;
  }
};

inline constexpr Calibration kNetworkCalibration = {1.55, 2.2};
inline constexpr Calibration kPatternNetworkCalibration = {1.55, 2.2};

}  // namespace tictactoe
