// The computer opponent's ten strengths.
#pragma once

#include <chrono>

#include "tictactoe/engine/search.h"

namespace tictactoe {

inline constexpr int kMaxLevel = 10;

// The move of a player of `level`, 1 to kMaxLevel, who also keeps within `limits`. The game must
// not be over.
Move ChooseMove(Searcher& searcher, const Position& position, int level, SearchLimits limits);

// On Elo's scale, from matches between the levels.
int RatingOfLevel(Variant variant, int level);

// How long to think with `left` on a clock that gains `increment` a move.
std::chrono::microseconds ThinkingTime(const Position& position, std::chrono::microseconds left,
                                       std::chrono::microseconds increment);

}  // namespace tictactoe
