// From the search's scores to the results that follow them.
#pragma once

#include <cmath>

#include "src/network/pattern_head.h"
#include "tictactoe/engine/types.h"

namespace tictactoe {

// So that no processor's last digit shows.
inline double Rounded(double result) {
  constexpr double kSteps = 10'000;
  return std::round(kSteps * result) / kSteps;
}

// A network learns from quick games. Between strong players a small lead is more often held to a
// draw, and a large one more often wins. The default curve is the network's own.
struct ScoreCurve {
  double steepness = 1;
  double draw_margin = 0;  // The lead at which a win becomes as likely as not.

  // For a score of the search's.
  double ResultOf(int score) const {
    return Rounded(ExpectedResult(static_cast<double>(score) / kScoreScale));
  }

  // `lead` is in the network's log-odds.
  double ExpectedResult(double lead) const {
    return (ChanceOfWin(lead) + 1 - ChanceOfWin(-lead)) / 2;
  }

  double ChanceOfWin(double lead) const {
    return 1 / (1 + std::exp(-steepness * (lead - draw_margin)));
  }
};

// `tictactoe-quality scores` checks these, and says which would fit its games best.
inline ScoreCurve CurveFor(Rules rules) {
  constexpr ScoreCurve kWithNoTiebreak = {2.8, 0.8};
  constexpr ScoreCurve kWithMostBoards = {2.7, 0};
  return rules.tiebreak == Tiebreak::kNone ? kWithNoTiebreak : kWithMostBoards;
}

}  // namespace tictactoe
