// The network of the full-strength search: whole patterns -> 192 -> 16 -> 1, in integers, so that
// every processor gives the same scores.
//
// The first layer is the sum of a row for each grid's pattern, and one more for the required board.
// A table of every pattern's row would be too large to learn or to ship, so a row is made on demand
// from the pattern's features and from a few learned traits of its shape.
#pragma once

#include <array>
#include <cstdint>

#include "src/network/pattern_head.h"
#include "src/network/patterns.h"
#include "tictactoe/engine/network.h"

namespace tictactoe {

struct PatternNetwork {
  static constexpr int kWide = Network::kWide;
  static constexpr int kNarrow = Network::kNarrow;
  static constexpr int kTraits = 8;
  // Inputs 0 to 9 are the grids, and 10 to 18 are the boards again, each when it is required.
  static constexpr int kInputs = 19;
  static constexpr int RequiredInput(int board) { return 9 + board; }

  // The fixed-point units.
  static constexpr int kTraitOne = 4096;
  static constexpr int kTraitRowOne = (PatternRow::kOne << 15) / kTraitOne;

  using Row = PatternRow;

  struct Input {
    std::array<std::array<Row, Network::kGridFeatures>, 2> by_feature;  // Own, then other.
    std::array<Row, kTraits> by_trait;
  };

  // The weights that ship with the library.
  static const PatternNetwork& Trained();

  // Sets `row` to `base` plus what `pattern` contributes at `input`.
  void AddPattern(int input, Pattern pattern, const Row& base, Row& row) const;

  // The weights file is these members, little-endian.
  std::array<Input, kInputs> inputs;
  std::array<PatternHead, Network::kContexts> heads;  // By Network::Context.
  // By shape: for the grid of boards, and then for a board.
  std::array<std::array<std::array<int16_t, kTraits>, kShapes>, 2> traits;
};

}  // namespace tictactoe
