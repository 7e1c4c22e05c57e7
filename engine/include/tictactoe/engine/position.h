// The rules of both games.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <optional>

#include "tictactoe/engine/grid.h"
#include "tictactoe/engine/types.h"

namespace tictactoe {

// A small copyable value that never allocates. Classic is Ultimate with a single board, number 0,
// whose result is the game's: no cell sends a player there, so the same rules serve both.
class Position {
 public:
  constexpr explicit Position(Rules rules = {})
      : open_(rules.variant == Variant::kClassic ? Square(0) : kAllSquares),
        rules_(rules),
        free_cells_(rules.variant == Variant::kClassic ? 9 : 81) {}

  // Each board's marks, X's and then O's. Nothing checks that a game could reach them, and X must
  // have as many as O or one more. A `required_board` that is closed counts as none.
  using Marks = std::array<std::array<Squares, 2>, 10>;
  Position(Rules rules, const Marks& marks, int required_board);

  Rules rules() const { return rules_; }
  Outcome outcome() const { return outcome_; }
  bool over() const { return outcome_ != Outcome::kOpen; }
  int moves_played() const { return moves_played_; }
  Mark turn() const { return static_cast<Mark>(moves_played_ & 1); }

  // The board that the next move must be in; 0 when the choice is free, and in classic.
  int required_board() const { return required_board_; }
  Squares playable_boards() const { return required_board_ ? Square(required_board_) : open_; }
  // No board is open once the game is over.
  Squares open_boards() const { return open_; }
  Squares boards_won(Mark mark) const { return won_[Index(mark)]; }
  // The number of free cells in open boards: no game can last more moves.
  int free_cells() const { return free_cells_; }

  // `board` is from 0 to 9, and `cell` from 1 to 9.
  Squares marks(Mark mark, int board) const { return marks_[board][Index(mark)]; }
  Squares free(int board) const { return kAllSquares ^ marks_[board][0] ^ marks_[board][1]; }
  std::optional<Mark> MarkAt(int board, int cell) const;
  Outcome BoardOutcome(int board) const;

  // The line that won the game, if one did: cells in classic, boards in Ultimate.
  Squares WinningLine() const;

  // Take any numbers at all.
  bool InRange(int64_t board, int64_t cell) const;
  std::optional<Illegal> Check(Move move) const;

  int CountMoves() const { return required_board_ ? Count(free(required_board_)) : free_cells_; }

  // Ascending; empty when the game is over.
  MoveList LegalMoves() const {
    MoveList moves;
    for (const int board : Each(playable_boards())) {
      for (const int cell : Each(free(board))) moves.push_back(MoveAt(board, cell));
    }
    return moves;
  }

  // `move` must be legal.
  void Play(Move move) {
    assert(!Check(move));
    const Mark mover = turn();
    const Squares left = free(move.board) ^ Square(move.cell);
    const Squares mine = marks_[move.board][Index(mover)] |= Square(move.cell);
    ++moves_played_;
    --free_cells_;
    if (HasLine(mine) || left == 0) [[unlikely]] {
      open_ ^= Square(move.board);
      free_cells_ -= Count(left);
      if (HasLine(mine)) won_[Index(mover)] |= Square(move.board);
      if (HasLine(won_[Index(mover)]) || open_ == 0) End();
    }
    required_board_ = (open_ >> move.cell & 1) * move.cell;
  }

  Position After(Move move) const {
    Position next = *this;
    next.Play(move);
    return next;
  }

  friend bool operator==(const Position&, const Position&) = default;

 private:
  void End();

  Marks marks_{};
  std::array<Squares, 2> won_{};
  Squares open_;
  Rules rules_;
  uint8_t free_cells_;
  uint8_t required_board_ = 0;
  uint8_t moves_played_ = 0;
  Outcome outcome_ = Outcome::kOpen;
};

// The result of a game that ended with these boards won.
Outcome FinalOutcome(Rules rules, Squares x_boards, Squares o_boards);

}  // namespace tictactoe
