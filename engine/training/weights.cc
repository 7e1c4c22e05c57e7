#include "weights.h"

#include <algorithm>
#include <cmath>

namespace tictactoe::training {
namespace {

template <typename From, typename To>
void ToFloats(const From& from, To& to) {
  std::ranges::transform(from, to.begin(),
                         [](int16_t weight) { return static_cast<float>(weight) / Network::kOne; });
}

template <typename From, typename To>
void ToIntegers(const From& from, float one, To& to) {
  std::ranges::transform(from, to.begin(), [one](float weight) {
    return static_cast<int16_t>(std::lround(weight * one));
  });
}

// The finest scale at which a narrow unit's weights keep within what PatternHead requires.
float ScaleOf(const Weights::Row& weights) {
  float scale = 512;  // A finer one would leave the output weight too coarse.
  std::array<std::array<float, 2>, PatternHead::kGroupSize / 2> pair_sums = {};
  for (size_t i = 0; i < weights.size(); ++i) {
    const float size = std::abs(weights[i]);
    if (size * scale > INT8_MAX) scale = INT8_MAX / size;
    pair_sums[i % PatternHead::kGroupSize / 2][weights[i] < 0 ? 0 : 1] += size;
  }
  // Rounding can add a half to each of a pair's weights.
  constexpr float kRoom = PatternHead::kMaxPairSum - PatternHead::kGroups;
  for (const auto& by_sign : pair_sums) {
    const float sum = std::ranges::max(by_sign);
    if (sum * scale > kRoom) scale = kRoom / sum;
  }
  return scale;
}

void ExportHead(const Weights::Head& from, PatternHead& to) {
  constexpr int kGroupSize = PatternHead::kGroupSize;
  constexpr float kOutputOne = float{kScoreScale} * PatternHead::kOutputDivisor *
                               PatternHead::kNarrowDivisor / PatternHead::kActiveOne;
  ToIntegers(from.wide_bias, PatternRow::kOne, to.wide_bias);
  for (int unit = 0; unit < PatternNetwork::kNarrow; ++unit) {
    const float one = ScaleOf(from.narrow[unit]);
    for (int i = 0; i < PatternNetwork::kWide; ++i) {
      to.narrow[i / kGroupSize][unit][i % kGroupSize] =
          static_cast<int8_t>(std::lround(from.narrow[unit][i] * one));
    }
    to.narrow_bias[unit] =
        static_cast<int32_t>(std::lround(from.narrow_bias[unit] * one * PatternHead::kActiveOne));
    to.output[unit] = static_cast<int32_t>(std::lround(from.output[unit] * kOutputOne / one));
  }
}

}  // namespace

void Weights::Import(const Network& network) {
  for (int grid = 0; grid <= 9; ++grid) {
    for (int side = 0; side < 2; ++side) {
      for (int bit = 0; bit < Network::kGridFeatures; ++bit) {
        ToFloats(network.features[Network::Feature(grid, side == 0, bit)],
                 inputs[grid].by_feature[side][bit]);
      }
    }
  }
  for (int context = 0; context < Network::kContexts; ++context) {
    const Network::Head& from = network.heads[context];
    Head& to = heads[context];
    ToFloats(from.wide_bias, to.wide_bias);
    for (int unit = 0; unit < Network::kNarrow; ++unit) {
      ToFloats(from.narrow[unit], to.narrow[unit]);
    }
    ToFloats(from.narrow_bias, to.narrow_bias);
    ToFloats(from.output, to.output);
  }
}

void Weights::Export(PatternNetwork& network) const {
  for (int input = 0; input < PatternNetwork::kInputs; ++input) {
    const Input& from = inputs[input];
    PatternNetwork::Input& to = network.inputs[input];
    for (int side = 0; side < 2; ++side) {
      for (int bit = 0; bit < Network::kGridFeatures; ++bit) {
        ToIntegers(from.by_feature[side][bit], PatternRow::kOne, to.by_feature[side][bit]);
      }
    }
    for (int trait = 0; trait < PatternNetwork::kTraits; ++trait) {
      ToIntegers(from.by_trait[trait], PatternNetwork::kTraitRowOne, to.by_trait[trait]);
    }
  }
  for (int context = 0; context < Network::kContexts; ++context) {
    ExportHead(heads[context], network.heads[context]);
  }
  for (size_t kind = 0; kind < traits.size(); ++kind) {
    for (int shape = 0; shape < kShapes; ++shape) {
      ToIntegers(traits[kind][shape], PatternNetwork::kTraitOne, network.traits[kind][shape]);
    }
  }
}

}  // namespace tictactoe::training
