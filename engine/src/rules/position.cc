#include "tictactoe/engine/position.h"

namespace tictactoe {

Position::Position(Rules rules, const Marks& marks, int required_board) : Position(rules) {
  marks_ = marks;
  free_cells_ = 0;
  for (const int board : Each(open_)) {
    for (const Mark mark : kMarks) {
      moves_played_ += Count(this->marks(mark, board));
      if (HasLine(this->marks(mark, board))) won_[Index(mark)] |= Square(board);
    }
    if (BoardOutcome(board) == Outcome::kOpen) {
      free_cells_ += Count(free(board));
    } else {
      open_ ^= Square(board);
    }
  }
  if (HasLine(won_[0]) || HasLine(won_[1]) || open_ == 0) End();
  required_board_ = open_ & Square(required_board) ? required_board : 0;
}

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

void Position::End() {
  outcome_ = FinalOutcome(rules_, boards_won(Mark::kX), boards_won(Mark::kO));
  open_ = 0;
  free_cells_ = 0;
}

Outcome FinalOutcome(Rules rules, Squares x_boards, Squares o_boards) {
  if (HasLine(x_boards)) return Outcome::kXWon;
  if (HasLine(o_boards)) return Outcome::kOWon;
  const int lead = Count(x_boards) - Count(o_boards);
  const bool boards_count =
      rules.variant == Variant::kClassic || rules.tiebreak == Tiebreak::kMostBoards;
  if (!boards_count || lead == 0) return Outcome::kDrawn;
  return lead > 0 ? Outcome::kXWon : Outcome::kOWon;
}

}  // namespace tictactoe
