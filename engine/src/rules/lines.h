// What the lines of a grid still allow.
#pragma once

#include "tictactoe/engine/position.h"

namespace tictactoe {

namespace internal {

inline constexpr auto kSquaresOnLines = [] {
  std::array<Squares, 1024> on_lines{};
  for (unsigned squares = 0; squares < on_lines.size(); ++squares) {
    for (const Squares line : kLines) {
      if ((squares & line) == line) on_lines[squares] |= line;
    }
  }
  return on_lines;
}();

}  // namespace internal

// Those of `squares` that lie on a line made wholly of them.
constexpr Squares OnLines(Squares squares) { return internal::kSquaresOnLines[squares]; }

// Whether the side to move in Ultimate can complete a line of boards with its next move.
inline bool CanWinByLine(const Position& position) {
  const Mark mover = position.turn();
  const Squares boards = Completions(position.boards_won(mover)) & position.playable_boards();
  for (const int board : Each(boards)) {
    if (Completions(position.marks(mover, board)) & position.free(board)) return true;
  }
  return false;
}

}  // namespace tictactoe
