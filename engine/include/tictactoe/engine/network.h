// A learned evaluation of Ultimate positions: 480 features -> 192 -> 16 -> 1, in integers. A
// Searcher can be given one. By default it uses a private network, which is trained from this one.
#pragma once

#include <array>
#include <cstdint>

#include "tictactoe/engine/position.h"

namespace tictactoe {

// A score is the log-odds of the expected result for the side to move, times this.
inline constexpr int kScoreScale = 256;

// What one player has in one grid. Grids 1 to 9 are the boards; grid 0 is the grid of boards.
//   bits 0-8   squares held            bit 18  has won the grid     bit 21  cannot win the grid
//   bits 9-17  squares that would win  bit 19  the grid is drawn    bit 22  can make a threat
//                                      bit 20  has a threat         bit 23  has two threats
uint32_t GridFeatures(const Position& position, int grid, Mark mark);

struct Network {
  static constexpr int kGridFeatures = 24;
  static constexpr int kFeatures = 10 * 2 * kGridFeatures;
  static constexpr int kWide = 192;
  static constexpr int kNarrow = 16;
  static constexpr int kContexts = 20;
  static constexpr int kOne = 256;  // The fixed-point unit of every weight.

  using Layer = std::array<int16_t, kWide>;

  // The first layer's sums as X and as O see the position. A move changes only a few features.
  struct alignas(32) Sums {
    std::array<Layer, 2> seen_by;
  };

  // The weights that depend on the required board and the tiebreak.
  struct alignas(32) Head {
    Layer wide_bias;
    std::array<Layer, kNarrow> narrow;
    std::array<int16_t, kNarrow> narrow_bias;
    std::array<int16_t, kNarrow> output;  // Unit 0 is linear; the others are rectified.
  };

  static constexpr int Feature(int grid, bool own, int bit) {
    return (grid * 2 + (own ? 0 : 1)) * kGridFeatures + bit;
  }
  static int Context(const Position& position) {
    return position.required_board() + (position.rules().tiebreak == Tiebreak::kNone ? 0 : 10);
  }

  // The weights that ship with the library.
  static const Network& Trained();

  void Start(const Position& position, Sums& sums) const;
  // `after` is `before` and one move in `board`.
  void Advance(const Position& before, const Sums& from, const Position& after, int board,
               Sums& to) const;
  int Evaluate(const Position& position, const Sums& sums) const;

  // The weights file is these two members as little-endian 16-bit numbers.
  alignas(32) std::array<Layer, kFeatures> features;
  std::array<Head, kContexts> heads;
};

}  // namespace tictactoe
