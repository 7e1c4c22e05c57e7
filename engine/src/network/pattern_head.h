// The pattern network's later layers, with a kernel for each kind of processor.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tictactoe {

// A score is log-odds, times this.
inline constexpr int kScoreScale = 256;

// One number for each unit of the first layer.
struct alignas(64) PatternRow : std::array<int16_t, 256> {
  static constexpr int kOne = 2048;
};

// Each unit in the first half of a row is multiplied by its twin in the second, both clipped to
// between 0 and 1. A product can say "this and that", of which a game of lines is made. The narrow
// units weigh the products. Each has a scale of its own, which its output weight undoes.
struct alignas(64) PatternHead {
  static constexpr int kProducts = sizeof(PatternRow) / sizeof(int16_t) / 2;
  static constexpr int kNarrow = 16;

  static constexpr int kProductOne = 128;
  static constexpr int kNarrowDivisor = 16;
  static constexpr int kOutputDivisor = 4096;

  // Products are weighed a group at a time, and each pair of places in a group has a 16-bit sum
  // over all the groups. So the weights of one sign in such a pair must total at most kMaxPairSum.
  static constexpr int kGroupSize = 16;
  static constexpr int kGroups = kProducts / kGroupSize;
  static constexpr int kMaxPairSum = INT16_MAX / kProductOne;

  std::array<std::array<std::array<int8_t, kGroupSize>, kNarrow>, kGroups> narrow;
  std::array<int32_t, kNarrow> narrow_bias;
  std::array<int32_t, kNarrow> output;  // Unit 0 is linear; the others are rectified.
};

// The score of a position whose first layer, with its bias, is the sum of the three rows.
using HeadKernel = int (*)(const PatternHead&, const PatternRow&, const PatternRow&,
                           const PatternRow&);

// Those that this processor can run, slowest first. They give the same scores.
std::vector<HeadKernel> HeadKernels();

}  // namespace tictactoe
