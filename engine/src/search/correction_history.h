// How far the network has lately misjudged a move, whenever the same boards were won and open. The
// small boards change from node to node, but what a move is good for mostly does not.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "tictactoe/engine/position.h"

namespace tictactoe {

// It keeps no keys, since a false match only shifts a guess.
class CorrectionHistory {
 public:
  // For the moves in one board.
  class Row {
   public:
    int CorrectionFor(int cell) const { return sums_[cell] / kScale; }

    // A search to `depth` has scored the move `error` higher than its guess.
    void Learn(int cell, int error, int depth) {
      constexpr int kGreatestError = 200;
      constexpr int kGreatestSum = 100 * kScale;
      constexpr int kLessonsRemembered = 24;
      const int lesson = std::clamp(error, -kGreatestError, kGreatestError) * std::min(depth, 8);
      const int sum = sums_[cell] - sums_[cell] / kLessonsRemembered + lesson * 3 / 4;
      sums_[cell] = static_cast<int16_t>(std::clamp(sum, -kGreatestSum, kGreatestSum));
    }

   private:
    static constexpr int kScale = 32;

    alignas(32) std::array<int16_t, 10> sums_ = {};
  };

  explicit CorrectionHistory(size_t bytes)
      : rows_(std::bit_floor(std::clamp<size_t>(bytes / sizeof(Row), 1, kMostRows))) {}

  void Clear() { std::ranges::fill(rows_, Row()); }

  Row& RowOf(const Position& position, int board) {
    uint64_t key = position.open_boards();
    for (const Mark mark : kMarks) key = key << 10 | position.boards_won(mark);
    key = key << 4 | board;
    key = key << 2 | Index(position.turn()) << 1 | static_cast<int>(position.rules().tiebreak);
    return rows_[key * 0x9e3779b97f4a7c15 >> 52 & (rows_.size() - 1)];
  }

 private:
  static constexpr size_t kMostRows = 1 << 12;

  std::vector<Row> rows_;
};

}  // namespace tictactoe
