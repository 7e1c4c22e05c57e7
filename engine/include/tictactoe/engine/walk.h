// Walks of the game tree that need no judgement: exhaustive, and random.
#pragma once

#include <array>
#include <cstdint>

#include "tictactoe/engine/position.h"
#include "tictactoe/engine/random.h"

namespace tictactoe {

// The number of move sequences of exactly `depth` moves.
uint64_t Perft(const Position& position, int depth);

// A legal move, each as likely as any other. The game must not be over.
Move RandomMove(const Position& position, Random& random);

// Plays random moves to the end.
Outcome Playout(Position position, Random& random);

struct OutcomeCounts {
  std::array<int, 4> counts;

  int& operator[](Outcome outcome) { return counts[static_cast<size_t>(outcome)]; }
};

// Plays `count` independent playouts side by side, several times faster than one after another.
OutcomeCounts Playouts(const Position& position, int count, Random& random);

}  // namespace tictactoe
