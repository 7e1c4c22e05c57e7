// The eight ways to turn or mirror the game, which change nothing in how it is played.
#pragma once

#include <array>

#include "tictactoe/engine/position.h"

namespace tictactoe {

inline constexpr int kSymmetries = 8;

// Where a symmetry takes a square. Number 0 stays.
int TurnedSquare(int square, int symmetry);
Squares TurnedSquares(Squares squares, int symmetry);
Move Turned(Move move, int symmetry);
int Inverse(int symmetry);

// One form for all the positions that a symmetry makes alike.
struct Canonical {
  // Each side's marks in each board, and then the required board and the tiebreak.
  using Key = std::array<Squares, 22>;

  explicit Canonical(const Position& position);

  Key key;
  int symmetry = 0;  // One that takes the position to that form.
};

}  // namespace tictactoe
