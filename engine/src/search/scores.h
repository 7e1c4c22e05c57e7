// The search's scale of scores. One of at least kProven either way is a proof, because it can only
// come from finished games.
#pragma once

#include <cstdlib>

#include "tictactoe/engine/types.h"

namespace tictactoe {

inline constexpr int kWin = 30000;  // Less one for each move that it takes.
inline constexpr int kProven = kWin - 2 * kMaxMoves;
inline constexpr int kInfinite = kWin + 1;

inline bool IsProof(int score) { return std::abs(score) >= kProven; }

// The tables count a proof's moves from its own position; the search counts them from the root.
inline int FromRoot(int score, int ply) {
  if (!IsProof(score)) return score;
  return score > 0 ? score - ply : score + ply;
}
inline int FromNode(int score, int ply) { return FromRoot(score, -ply); }

}  // namespace tictactoe
