// How a game ended, and who won it.
#pragma once

#include <optional>

#include "tictactoe/engine/position.h"

namespace tictactoe::service {

enum class EndReason : uint8_t { kNone, kLine, kNoMoves, kMostBoards, kResignation, kTimeout };

struct Ending {
  EndReason reason = EndReason::kNone;
  std::optional<Mark> winner = {};
};

// `position` must be over.
inline Ending EndingOnTheBoard(const Position& position) {
  if (position.outcome() == Outcome::kDrawn) return {EndReason::kNoMoves};
  const Mark winner = position.outcome() == Outcome::kXWon ? Mark::kX : Mark::kO;
  return {position.WinningLine() != 0 ? EndReason::kLine : EndReason::kMostBoards, winner};
}

}  // namespace tictactoe::service
