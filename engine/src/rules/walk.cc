#include "tictactoe/engine/walk.h"

#include <array>

namespace tictactoe {
namespace {

// For each set of cells, its members in order.
constexpr auto kMembers = [] {
  std::array<std::array<uint8_t, 16>, 512> members{};
  for (unsigned half = 0; half < members.size(); ++half) {
    int n = 0;
    for (const int cell : Each(half << 1)) members[half][n++] = static_cast<uint8_t>(cell);
  }
  return members;
}();

inline Move NthMove(const Position& position, int n) {
  int board = position.required_board();
  if (board == 0) {
    // Visits every open board, since leaving early would be a branch that nothing can predict.
    int passed = 0;
    int before = 0;
    for (const int open : Each(position.open_boards())) {
      board = passed <= n ? open : board;
      before = passed <= n ? passed : before;
      passed += Count(position.free(open));
    }
    n -= before;
  }
  return MoveAt(board, kMembers[position.free(board) >> 1][n]);
}

}  // namespace

uint64_t Perft(const Position& position, int depth) {
  if (depth <= 1) return depth == 1 ? position.CountMoves() : 1;
  uint64_t count = 0;
  for (const int board : Each(position.playable_boards())) {
    for (const int cell : Each(position.free(board))) {
      const Position next = position.After(MoveAt(board, cell));
      count += depth == 2 ? next.CountMoves() : Perft(next, depth - 1);
    }
  }
  return count;
}

Move RandomMove(const Position& position, Random& random) {
  return NthMove(position, random.Below(position.CountMoves()));
}

Outcome Playout(Position position, Random& random) {
  while (!position.over()) position.Play(NthMove(position, random.Below(position.CountMoves())));
  return position.outcome();
}

}  // namespace tictactoe
