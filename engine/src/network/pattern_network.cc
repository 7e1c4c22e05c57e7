#include "src/network/pattern_network.h"

#include <bit>
#include <cstring>

#include "src/dispatch.h"

namespace tictactoe {
namespace {

using Row = PatternRow;

constexpr int kWide = PatternNetwork::kWide;

[[gnu::always_inline]] inline void AddPatternKernel(const PatternNetwork& network, int input,
                                                    Pattern pattern, const Row& base, Row& row) {
  const PatternNetwork::Input& weights = network.inputs[input];
  Row sum = base;
  if (!pattern.closed()) {
    const auto& traits = network.traits[input == 0 ? 0 : 1][ShapeOf(pattern)];
    for (int i = 0; i < kWide; ++i) {
#pragma GCC unroll 8
      for (int trait = 0; trait < PatternNetwork::kTraits; ++trait) {
        // Compilers know this way of rounding as one instruction.
        const int product = traits[trait] * weights.by_trait[trait][i];
        sum[i] = static_cast<int16_t>(sum[i] + static_cast<int16_t>(((product >> 14) + 1) >> 1));
      }
    }
  }
  for (int side = 0; side < 2; ++side) {
    for (const int bit : Each(FeaturesOf(side == 0 ? pattern : pattern.Reversed()))) {
      const Row& feature = weights.by_feature[side][bit];
      for (int i = 0; i < kWide; ++i) sum[i] = static_cast<int16_t>(sum[i] + feature[i]);
    }
  }
  row = sum;
}

}  // namespace

const PatternNetwork& PatternNetwork::Trained() {
  static_assert(std::endian::native == std::endian::little);
  static constexpr char kBytes[] =  // NOLINT(modernize-avoid-c-arrays): sized by its literal.
#include "pattern_weights.inc"
      ;
  static_assert(sizeof(kBytes) == sizeof(PatternNetwork) + 1,
                "pattern_weights.bin does not fit the network");
  static PatternNetwork network;
  [[maybe_unused]] static const void* const once = std::memcpy(&network, kBytes, sizeof(network));
  return network;
}

void PatternNetwork::AddPattern(int input, Pattern pattern, const Row& base, Row& row) const {
  DispatchWidest<AddPatternKernel>(*this, input, pattern, base, row);
}

}  // namespace tictactoe
