// Bitboards for one 3x3 grid, whether its squares are cells or boards.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace tictactoe {

// A set of squares: bit n stands for number n.
using Squares = uint16_t;

constexpr Squares Square(int number) { return static_cast<Squares>(1U << number); }

inline constexpr Squares kAllSquares = 0b11'1111'1110;

// Rows, then columns, then diagonals.
inline constexpr std::array<Squares, 8> kLines = [] {
  const auto line = [](int first, int step) -> Squares {
    return Square(first) | Square(first + step) | Square(first + 2 * step);
  };
  return std::array{line(1, 1), line(4, 1), line(7, 1), line(1, 3),
                    line(2, 3), line(3, 3), line(1, 4), line(3, 2)};
}();

// The first line that `squares` covers, or none.
constexpr Squares FirstLine(Squares squares) {
  for (const Squares line : kLines) {
    if ((squares & line) == line) return line;
  }
  return 0;
}

namespace internal {

// Looked up, because baseline x86-64 has no instruction even for the count.
struct GridFacts {
  Squares completions;
  uint8_t count;
  bool has_line;
};

inline constexpr auto kGridFacts = [] {
  std::array<GridFacts, 1024> facts{};
  for (Squares squares = 0; squares < 1024; ++squares) {
    facts[squares].count = static_cast<uint8_t>(std::popcount(squares));
    facts[squares].has_line = FirstLine(squares) != 0;
    for (const Squares line : kLines) {
      const Squares missing = line & ~squares;
      if (std::has_single_bit(missing)) facts[squares].completions |= missing;
    }
  }
  return facts;
}();

}  // namespace internal

constexpr int Count(Squares squares) { return internal::kGridFacts[squares].count; }
constexpr bool HasLine(Squares squares) { return internal::kGridFacts[squares].has_line; }

// The squares, free or not, that would each give `squares` a line.
constexpr Squares Completions(Squares squares) { return internal::kGridFacts[squares].completions; }

// The numbers in a set, ascending: `for (int cell : Each(free))`.
class Each {
 public:
  constexpr explicit Each(uint64_t bits) : bits_(bits) {}
  constexpr Each begin() const { return *this; }
  static constexpr Each end() { return Each(0); }
  constexpr int operator*() const { return std::countr_zero(bits_); }
  constexpr void operator++() { bits_ &= bits_ - 1; }
  friend constexpr bool operator==(Each, Each) = default;

 private:
  uint64_t bits_;
};

}  // namespace tictactoe
