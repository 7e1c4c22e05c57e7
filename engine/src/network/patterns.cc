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
        shapes[NumberOf(Turned(Pattern{own, other}, symmetry))] = count;
      }
      ++count;
    }
  }
  return shapes;
}

}  // namespace

uint64_t FeaturesOf(Pattern pattern) {
  constexpr uint64_t kWon = 1U << 27;
  constexpr uint64_t kDrawn = kWon << 1;
  constexpr uint64_t kHasThreat = kWon << 2;
  constexpr uint64_t kCannotWin = kWon << 3;
  constexpr uint64_t kCanThreaten = kWon << 4;
  constexpr uint64_t kHasTwoThreats = kWon << 5;
  if (pattern.other == kAllSquares) return kCannotWin | (pattern.own == 0 ? 0 : kDrawn);
  if (pattern.own == kAllSquares) return kWon;

  const Squares own = pattern.own & ~pattern.other;
  const Squares free = kAllSquares & ~(pattern.own | pattern.other);
  const uint64_t threats = Completions(own) & free;
  const unsigned live_lines = 0xFFU & ~kLinesTouched[pattern.other];
  const unsigned begun_lines = live_lines & kLinesTouched[own];
  uint64_t threatening = 0;
  for (const int line : Each(begun_lines)) threatening |= kLines[line] & free & ~threats;

  uint64_t features = own >> 1 | threats << 8 | threatening << 17;
  features |= threats != 0 ? kHasThreat : 0;
  features |= live_lines == 0 ? kCannotWin : 0;
  features |= begun_lines != 0 ? kCanThreaten : 0;
  features |= (threats & (threats - 1)) != 0 ? kHasTwoThreats : 0;
  return features;
}

int ShapeOf(Pattern pattern) {
  static const auto kShapeByNumber = NumberTheShapes();
  return kShapeByNumber[NumberOf(pattern)];
}

}  // namespace tictactoe
