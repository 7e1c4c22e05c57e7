// The contents of one grid as one player sees them, which is what the networks take in.
#pragma once

#include <cstdint>

#include "tictactoe/engine/position.h"

namespace tictactoe {

// A closed board belongs wholly to its winner. What is drawn belongs to both sides, whether it is
// a whole board or its square in the grid of boards.
struct Pattern {
  Squares own;
  Squares other;

  Pattern Reversed() const { return {other, own}; }
  bool closed() const { return own == kAllSquares || other == kAllSquares; }

  friend bool operator==(Pattern, Pattern) = default;
};

// Grids 1 to 9 are the boards, and grid 0 is the grid of boards.
inline Pattern PatternOf(const Position& position, int grid, Mark viewer) {
  const Mark other = Opponent(viewer);
  if (position.open_boards() & Square(grid)) {
    return {position.marks(viewer, grid), position.marks(other, grid)};
  }
  const Squares closed = kAllSquares ^ position.open_boards();
  const Pattern boards = {static_cast<Squares>(closed ^ position.boards_won(other)),
                          static_cast<Squares>(closed ^ position.boards_won(viewer))};
  if (grid == 0) return boards;
  return {boards.own & Square(grid) ? kAllSquares : Squares{0},
          boards.other & Square(grid) ? kAllSquares : Squares{0}};
}

// What the viewer has in the grid, as the bits that GridFeatures describes.
uint32_t FeaturesOf(Pattern pattern);

inline constexpr int kSymmetries = 8;

// Where a symmetry of the grid takes a square. Number 0 stays.
int TurnedSquare(int square, int symmetry);
Pattern Turned(Pattern pattern, int symmetry);

// Patterns that a symmetry makes alike have one shape. A drawn square counts as an empty one.
inline constexpr int kShapes = 2862;
int ShapeOf(Pattern pattern);

}  // namespace tictactoe
