// The fixed ratings of the server's bots.
#pragma once

#include <array>

#include "service/game/game.h"
#include "tictactoe/engine/levels.h"

namespace tictactoe::service {

// Level 4 is set at 1500, and each step is the lead that `tictactoe-quality levels` measures.
inline Rating RatingOfLevel(Variant variant, int level) {
  using Values = std::array<double, kMaxLevel>;
  constexpr Values kClassic = {1225, 1337, 1429, 1500, 1549, 1579, 1591, 1596, 1600, 1600};
  constexpr Values kUltimate = {919, 1086, 1265, 1500, 1744, 1944, 2215, 2403, 2562, 2686};
  constexpr double kDeviation = 50;
  return {.value = (variant == Variant::kClassic ? kClassic : kUltimate).at(level - 1),
          .deviation = kDeviation};
}

}  // namespace tictactoe::service
