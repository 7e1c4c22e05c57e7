#include "src/network/patterns.h"

#include <array>

namespace tictactoe {
namespace {

constexpr int kOpenPatterns = 19683;  // 3 to the power of 9.

// For each set of squares, which of the eight lines it touches.
constexpr auto kLinesTouched = [] {
  std::array<uint8_t, 1024> touched{};
  for (unsigned squares = 0; squares < touched.size(); ++squares) {
    for (unsigned i = 0; i < kLines.size(); ++i) {
      if (squares & kLines[i]) touched[squares] |= 1U << i;
    }
  }
  return touched;
}();

// Each set of squares, with its bits read as digits in base 3.
constexpr auto kInBaseThree = [] {
  std::array<uint16_t, 1024> numbers{};
  for (unsigned squares = 2; squares < numbers.size(); squares += 2) {
    numbers[squares] = 3 * numbers[squares >> 1 & kAllSquares] + (squares >> 1 & 1);
  }
  return numbers;
}();

int NumberOf(Pattern pattern) {
  return kInBaseThree[pattern.own & ~pattern.other] +
         2 * kInBaseThree[pattern.other & ~pattern.own];
}

std::array<int16_t, kOpenPatterns> NumberTheShapes() {
  std::array<int16_t, kOpenPatterns> shapes;
  shapes.fill(-1);
  int16_t count = 0;
  for (Squares own = 0; own <= kAllSquares; own += 2) {
    for (Squares other = 0; other <= kAllSquares; other += 2) {
      if ((own & other) != 0 || shapes[NumberOf({own, other})] >= 0) continue;
      for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
        shapes[NumberOf(Turned({own, other}, symmetry))] = count;
      }
      ++count;
    }
  }
  return shapes;
}

}  // namespace

uint32_t FeaturesOf(Pattern pattern) {
  constexpr uint32_t kWon = 1U << 18;
  constexpr uint32_t kDrawn = 1U << 19;
  constexpr uint32_t kHasThreat = 1U << 20;
  constexpr uint32_t kCannotWin = 1U << 21;
  constexpr uint32_t kCanThreaten = 1U << 22;
  constexpr uint32_t kHasTwoThreats = 1U << 23;
  if (pattern.other == kAllSquares) return kCannotWin | (pattern.own == 0 ? 0 : kDrawn);
  if (pattern.own == kAllSquares) return kWon;

  const Squares own = pattern.own & ~pattern.other;
  const uint32_t threats = Completions(own) & ~(pattern.own | pattern.other);
  const unsigned live_lines = 0xFFU & ~kLinesTouched[pattern.other];
  uint32_t features = own >> 1 | threats << 8;
  features |= threats != 0 ? kHasThreat : 0;
  features |= live_lines == 0 ? kCannotWin : 0;
  features |= (live_lines & kLinesTouched[own]) != 0 ? kCanThreaten : 0;
  features |= (threats & (threats - 1)) != 0 ? kHasTwoThreats : 0;
  return features;
}

int TurnedSquare(int square, int symmetry) {
  if (square == 0) return 0;
  const int row = symmetry & 1 ? 2 - (square - 1) / 3 : (square - 1) / 3;
  const int column = symmetry & 2 ? 2 - (square - 1) % 3 : (square - 1) % 3;
  return 1 + (symmetry & 4 ? column * 3 + row : row * 3 + column);
}

Pattern Turned(Pattern pattern, int symmetry) {
  static const auto kTurned = [] {
    std::array<std::array<Squares, 1024>, kSymmetries> turned{};
    for (int one = 0; one < kSymmetries; ++one) {
      for (Squares squares = 0; squares <= kAllSquares; squares += 2) {
        for (const int square : Each(squares)) {
          turned[one][squares] |= Square(TurnedSquare(square, one));
        }
      }
    }
    return turned;
  }();
  return {kTurned[symmetry][pattern.own], kTurned[symmetry][pattern.other]};
}

int ShapeOf(Pattern pattern) {
  static const auto kShapeByNumber = NumberTheShapes();
  return kShapeByNumber[NumberOf(pattern)];
}

}  // namespace tictactoe
