#include "tictactoe/engine/position.h"

namespace tictactoe {

std::optional<Mark> Position::MarkAt(int board, int cell) const {
  for (const Mark mark : kMarks) {
    if (marks(mark, board) & Square(cell)) return mark;
  }
  return std::nullopt;
}

Outcome Position::BoardOutcome(int board) const {
  for (const Mark mark : kMarks) {
    if (boards_won(mark) & Square(board)) return WonBy(mark);
  }
  return free(board) == 0 ? Outcome::kDrawn : Outcome::kOpen;
}

Squares Position::WinningLine() const {
  const Mark mover = Opponent(turn());
  return FirstLine(rules_.variant == Variant::kClassic ? marks(mover, 0) : boards_won(mover));
}

bool Position::InRange(int64_t board, int64_t cell) const {
  const auto one_to_nine = [](int64_t number) { return number >= 1 && number <= 9; };
  return one_to_nine(cell) &&
         (rules_.variant == Variant::kClassic ? board == 0 : one_to_nine(board));
}

std::optional<Illegal> Position::Check(Move move) const {
  if (!InRange(move.board, move.cell)) return Illegal::kOutOfRange;
  if (over()) return Illegal::kGameOver;
  if (!(open_ & Square(move.board))) return Illegal::kBoardClosed;
  if (!(playable_boards() & Square(move.board))) return Illegal::kWrongBoard;
  if (!(free(move.board) & Square(move.cell))) return Illegal::kCellTaken;
  return std::nullopt;
}

void Position::End(Mark mover) {
  const int lead = Count(won_[0]) - Count(won_[1]);
  const bool boards_count =
      rules_.variant == Variant::kClassic || rules_.tiebreak == Tiebreak::kMostBoards;
  if (HasLine(boards_won(mover))) {
    outcome_ = WonBy(mover);
  } else if (boards_count && lead != 0) {
    outcome_ = lead > 0 ? Outcome::kXWon : Outcome::kOWon;
  } else {
    outcome_ = Outcome::kDrawn;
  }
  open_ = 0;
  free_cells_ = 0;
}

}  // namespace tictactoe
