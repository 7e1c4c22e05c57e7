#include "clients/cli/screen/cursor.h"

#include <algorithm>
#include <functional>

#include "tictactoe/engine/notation.h"

namespace tictactoe::cli {
namespace {

// Classic's one board is laid where Ultimate's first is.
Place GridPlace(Move move) { return PlaceOf(MoveAt(std::max<int>(move.board, 1), move.cell)); }

int SquaredDistance(Move a, Move b) {
  const int rows = GridPlace(a).row - GridPlace(b).row;
  const int columns = GridPlace(a).column - GridPlace(b).column;
  return rows * rows + columns * columns;
}

}  // namespace

void Cursor::Enter(const Position& position) {
  position_ = position;
  typed_.clear();
  Move wanted = cell_;
  if (position.required_board() != 0) wanted = MoveAt(position.required_board(), 5);
  if (position.rules().variant == Variant::kClassic) wanted.board = 0;
  const MoveList moves = position.LegalMoves();
  if (moves.empty()) return;
  cell_ = *std::ranges::min_element(moves, {}, std::bind_front(SquaredDistance, wanted));
}

void Cursor::MoveTo(Move move) {
  cell_ = move;
  typed_.clear();
}

bool Cursor::Press(Key key) {
  if (key == kUp || key == kDown) {
    Step(key == kUp ? -1 : 1, 0);
  } else if (key == kLeft || key == kRight) {
    Step(0, key == kLeft ? -1 : 1);
  } else if (key >= '1' && key <= '9') {
    Type(static_cast<char>(key));
  } else if (key == kBackspace && typed_.size() > 1) {
    typed_.pop_back();
    FollowTyping();
  } else if (key == kBackspace || key == kEscape) {
    Enter(position_);
  } else {
    return false;
  }
  return true;
}

std::optional<Move> Cursor::choice() const {
  if (typed_.empty()) return cell_;
  return ReadTypedMove(typed_, position_.rules().variant, position_.required_board());
}

// The cursor stays within the one board that can be played, if there is only one.
void Cursor::Step(int rows, int columns) {
  const Squares boards = position_.playable_boards();
  const bool confined = Count(boards) == 1;
  const int board = *Each(boards);
  const Place first = GridPlace(confined ? MoveAt(board, 1) : MoveAt(1, 1));
  const Place last = GridPlace(confined ? MoveAt(board, 9) : MoveAt(9, 9));
  const Place from = GridPlace(cell_);
  Move next = MoveAt(Place{std::clamp(from.row + rows, first.row, last.row),
                           std::clamp(from.column + columns, first.column, last.column)});
  if (confined) next.board = board;
  MoveTo(next);
}

// A digit too many starts the move afresh.
void Cursor::Type(char digit) {
  const size_t longest = position_.rules().variant == Variant::kClassic ? 1 : 2;
  if (typed_.size() == longest) typed_.clear();
  typed_ += digit;
  FollowTyping();
}

void Cursor::FollowTyping() { cell_ = choice().value_or(MoveAt(typed_[0] - '0', 5)); }

}  // namespace tictactoe::cli
