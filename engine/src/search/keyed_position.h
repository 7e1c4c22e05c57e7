// A position with the hash by which the search's tables know it.
#pragma once

#include <cstdint>

#include "tictactoe/engine/position.h"
#include "tictactoe/engine/random.h"

namespace tictactoe {

class KeyedPosition {
 public:
  KeyedPosition() = default;
  explicit KeyedPosition(const Position& position)
      : boards_key_(static_cast<uint64_t>(position.rules().tiebreak)), position_(position) {
    for (int board = 0; board <= 9; ++board) boards_key_ ^= BoardKey(board);
  }

  const Position& position() const { return position_; }

  // Each `use`, from 0 to 15, gives the position another key.
  uint64_t Key(int use) const {
    const uint64_t state = position_.required_board() * 2 + Index(position_.turn());
    return boards_key_ ^ (state * 16 + use) * 0x9e3779b97f4a7c15;
  }

  void Play(Move move) {
    boards_key_ ^= BoardKey(move.board);
    position_.Play(move);
    boards_key_ ^= BoardKey(move.board);
  }

 private:
  // The marks in a closed board no longer matter, so they stay out of its key.
  uint64_t BoardKey(int board) const {
    const uint64_t state =
        position_.open_boards() & Square(board)
            ? position_.marks(Mark::kX, board) << 10 | position_.marks(Mark::kO, board)
            : static_cast<int>(position_.BoardOutcome(board)) << 20;
    return Scramble(state << 4 | board | uint64_t{1} << 40);
  }

  uint64_t boards_key_ = 0;
  Position position_;
};

}  // namespace tictactoe
