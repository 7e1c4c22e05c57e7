// The contents of one grid as one player sees them, which is what the network takes in.
#pragma once

#include <cstdint>

#include "src/rules/symmetry.h"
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

// What the viewer has in the grid.
//   bits 0-8    squares held                  bit 27  has won      bit 30  cannot win
//   bits 9-17   squares that would win        bit 28  is drawn     bit 31  can make a threat
//   bits 18-26  squares that would threaten   bit 29  has a threat bit 32  has two threats
inline constexpr int kFeatures = 33;
uint64_t FeaturesOf(Pattern pattern);

inline Pattern Turned(Pattern pattern, int symmetry) {
  return {TurnedSquares(pattern.own, symmetry), TurnedSquares(pattern.other, symmetry)};
}

// Patterns that a symmetry makes alike have one shape. A drawn square counts as an empty one.
inline constexpr int kShapes = 2862;
int ShapeOf(Pattern pattern);

}  // namespace tictactoe
