#include "src/rules/symmetry.h"

namespace tictactoe {
namespace {

constexpr int kMirrorsRows = 1;
constexpr int kMirrorsColumns = 2;
constexpr int kSwapsThem = 4;

Canonical::Key TurnedKey(const Position& position, int symmetry) {
  Canonical::Key key = {};
  for (int board = 0; board <= 9; ++board) {
    for (const Mark mark : kMarks) {
      key[Index(mark) * 10 + TurnedSquare(board, symmetry)] =
          TurnedSquares(position.marks(mark, board), symmetry);
    }
  }
  key[20] = Square(TurnedSquare(position.required_board(), symmetry));
  key[21] = static_cast<Squares>(position.rules().tiebreak);
  return key;
}

}  // namespace

int TurnedSquare(int square, int symmetry) {
  if (square == 0) return 0;
  const int row = symmetry & kMirrorsRows ? 2 - (square - 1) / 3 : (square - 1) / 3;
  const int column = symmetry & kMirrorsColumns ? 2 - (square - 1) % 3 : (square - 1) % 3;
  return 1 + (symmetry & kSwapsThem ? column * 3 + row : row * 3 + column);
}

Squares TurnedSquares(Squares squares, int symmetry) {
  static const auto kTurned = [] {
    std::array<std::array<Squares, 1024>, kSymmetries> turned{};
    for (int one = 0; one < kSymmetries; ++one) {
      for (Squares some = 0; some <= kAllSquares; some += 2) {
        for (const int square : Each(some)) turned[one][some] |= Square(TurnedSquare(square, one));
      }
    }
    return turned;
  }();
  return kTurned[symmetry][squares];
}

Move Turned(Move move, int symmetry) {
  return MoveAt(TurnedSquare(move.board, symmetry), TurnedSquare(move.cell, symmetry));
}

// The two quarter turns undo each other, and each other symmetry undoes itself.
int Inverse(int symmetry) {
  if (symmetry == (kSwapsThem | kMirrorsRows)) return kSwapsThem | kMirrorsColumns;
  if (symmetry == (kSwapsThem | kMirrorsColumns)) return kSwapsThem | kMirrorsRows;
  return symmetry;
}

Canonical::Canonical(const Position& position) : key(TurnedKey(position, 0)) {
  for (int one = 1; one < kSymmetries; ++one) {
    const Key turned = TurnedKey(position, one);
    if (turned >= key) continue;
    key = turned;
    symmetry = one;
  }
}

}  // namespace tictactoe
