// Mark Glickman's Glicko-2 system, as pure functions.
#pragma once

#include <span>

#include "service/game/game.h"

namespace tictactoe::service {

struct Strength {
  double value = Rating().value;
  double deviation = Rating().deviation;
  double volatility = 0.06;
};

// One game, against an opponent of that value and deviation.
struct RatedResult {
  double value;
  double deviation;
  double score;  // 1, 0.5 or 0.
};

// After one rating period, which must have a game. The deviation never passes a newcomer's.
Strength AfterGames(const Strength& before, std::span<const RatedResult> games);

}  // namespace tictactoe::service
