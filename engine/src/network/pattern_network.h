// The search's network: whole patterns -> 256 -> 128 products -> 16 -> 1, in integers, so that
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

namespace tictactoe {

// What a score is the log-odds of: the expected result, a win, or at least a draw.
enum class Aim : uint8_t { kBestResult, kToWin, kNotToLose };
inline constexpr std::array kAims = {Aim::kBestResult, Aim::kToWin, Aim::kNotToLose};

constexpr size_t Index(Aim aim) { return static_cast<size_t>(aim); }

// The other side's aim, which it reaches just when this one is missed.
constexpr Aim Opposing(Aim aim) {
  if (aim == Aim::kBestResult) return aim;
  return aim == Aim::kToWin ? Aim::kNotToLose : Aim::kToWin;
}

struct PatternNetwork {
  using Row = PatternRow;

  static constexpr int kWide = 2 * PatternHead::kProducts;
  static constexpr int kTraits = 8;

  // Inputs 0 to 9 are the grids, and 10 to 18 are the boards again, each when it is required.
  static constexpr int kInputs = 19;
  static constexpr int RequiredInput(int board) { return 9 + board; }

  // The later layers differ by the required board and the tiebreak.
  static constexpr int kContexts = 20;
  static int Context(const Position& position) {
    return position.required_board() + (position.rules().tiebreak == Tiebreak::kNone ? 0 : 10);
  }

  // The fixed-point units.
  static constexpr int kTraitOne = 8192;
  static constexpr int kTraitRowOne = (PatternRow::kOne << 15) / kTraitOne;

  struct Input {
    std::array<std::array<Row, kFeatures>, 2> by_feature;  // Own, then other.
    std::array<Row, kTraits> by_trait;
  };

  // The weights that ship with the library.
  static const PatternNetwork& Trained();

  // Sets `row` to `base` plus what `pattern` contributes at `input`.
  void AddPattern(int input, Pattern pattern, const Row& base, Row& row) const;

  // The weights file is these members, little-endian.
  std::array<Input, kInputs> inputs;
  std::array<Row, kContexts> biases;
  std::array<std::array<PatternHead, kContexts>, kAims.size()> heads;
  // By shape: for the grid of boards, and then for a board.
  std::array<std::array<std::array<int16_t, kTraits>, kShapes>, 2> traits;
};

}  // namespace tictactoe
