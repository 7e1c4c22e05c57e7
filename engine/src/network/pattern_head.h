// The pattern network's later layers, with a kernel for each kind of processor.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tictactoe/engine/network.h"

namespace tictactoe {

// One number for each unit of the first layer.
struct alignas(64) PatternRow : std::array<int16_t, Network::kWide> {
  static constexpr int kOne = 256;
};

// Each narrow unit has a scale of its own, which its output weight undoes.
struct PatternHead {
  static constexpr int kActiveOne = 128;  // The greatest activity of a wide unit.
  static constexpr int kNarrowDivisor = 16;
  static constexpr int kOutputDivisor = 4096;

  // Wide units are weighed a group at a time, and each pair of places in a group has a 16-bit sum
  // over all the groups. So the weights of one sign in such a pair must total at most kMaxPairSum.
  static constexpr int kGroupSize = 16;
  static constexpr int kGroups = Network::kWide / kGroupSize;
  static constexpr int kMaxPairSum = INT16_MAX / kActiveOne;

  PatternRow wide_bias;
  std::array<std::array<std::array<int8_t, kGroupSize>, Network::kNarrow>, kGroups> narrow;
  std::array<int32_t, Network::kNarrow> narrow_bias;
  std::array<int32_t, Network::kNarrow> output;  // Unit 0 is linear; the others are rectified.
};

// The score of a position whose first layer, with its bias, is the sum of the three rows.
using HeadKernel = int (*)(const PatternHead&, const PatternRow&, const PatternRow&,
                           const PatternRow&);

// Those that this processor can run, slowest first. They give the same scores.
std::vector<HeadKernel> HeadKernels();

}  // namespace tictactoe
