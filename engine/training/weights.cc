#include "weights.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace tictactoe::training {
namespace {

constexpr size_t kSliceSize = Slice().size();

void Scatter(std::span<float> weights, float spread, Random& random) {
  for (float& weight : weights)
    weight = spread * static_cast<float>(random.Below(2001) - 1000) / 1000;
}

void ToIntegers(std::span<const float> from, float one, int16_t* to) {
  std::ranges::transform(
      from, to, [one](float weight) { return static_cast<int16_t>(std::lround(weight * one)); });
}

// The finest scale at which a narrow unit's weights keep within what PatternHead requires.
float ScaleOf(std::span<const Slice> weights) {
  float scale = 512;  // A finer one would leave the output weight too coarse.
  std::array<std::array<float, 2>, PatternHead::kGroupSize / 2> pair_sums = {};
  for (const Slice& slice : weights) {
    for (size_t i = 0; i < slice.size(); ++i) {
      const float size = std::abs(slice[i]);
      if (size * scale > INT8_MAX) scale = INT8_MAX / size;
      pair_sums[i % PatternHead::kGroupSize / 2][slice[i] < 0 ? 0 : 1] += size;
    }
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
                               PatternHead::kNarrowDivisor / PatternHead::kProductOne;
  for (int unit = 0; unit < PatternHead::kNarrow; ++unit) {
    const float one = ScaleOf(from.narrow[unit]);
    for (int i = 0; i < PatternHead::kProducts; ++i) {
      const float weight = from.narrow[unit][i / kSliceSize][i % kSliceSize];
      to.narrow[i / kGroupSize][unit][i % kGroupSize] =
          static_cast<int8_t>(std::lround(weight * one));
    }
    to.narrow_bias[unit] =
        static_cast<int32_t>(std::lround(from.narrow_bias[unit] * one * PatternHead::kProductOne));
    to.output[unit] = static_cast<int32_t>(std::lround(from.output[unit] * kOutputOne / one));
  }
}

// `first` is the number of the slice's first unit.
void ExportSlice(const Weights::FirstLayer& layer, size_t first, PatternNetwork& network) {
  for (int input = 0; input < PatternNetwork::kInputs; ++input) {
    const Weights::Input& from = layer.inputs[input];
    PatternNetwork::Input& to = network.inputs[input];
    for (int side = 0; side < 2; ++side) {
      for (int bit = 0; bit < kFeatures; ++bit) {
        ToIntegers(from.by_feature[side][bit], PatternRow::kOne, &to.by_feature[side][bit][first]);
      }
    }
    for (int trait = 0; trait < PatternNetwork::kTraits; ++trait) {
      ToIntegers(from.by_trait[trait], PatternNetwork::kTraitRowOne, &to.by_trait[trait][first]);
    }
  }
  for (int context = 0; context < PatternNetwork::kContexts; ++context) {
    ToIntegers(layer.biases[context], PatternRow::kOne, &network.biases[context][first]);
  }
}

}  // namespace

void Weights::Randomize(Random& random) {
  for (FirstLayer& layer : slices) {
    for (Input& input : layer.inputs) {
      for (auto& side : input.by_feature) {
        for (Slice& slice : side) Scatter(slice, 0.02F, random);
      }
      for (Slice& slice : input.by_trait) Scatter(slice, 0.04F, random);
    }
    for (Slice& bias : layer.biases) bias.fill(0.5F);
  }
  for (auto& kind : traits) {
    for (Traits& shape : kind) Scatter(shape, 0.05F, random);
  }

  // The heads start alike, so that they ask the same of the first layer.
  Head head = {};
  for (auto& unit : head.narrow) {
    for (Slice& slice : unit) Scatter(slice, 0.15F, random);
  }
  head.narrow_bias.fill(0.2F);
  Scatter(head.output, 0.5F, random);
  for (auto& by_context : heads) by_context.fill(head);
}

void Weights::Export(PatternNetwork& network) const {
  for (int slice = 0; slice < kSlices; ++slice) {
    ExportSlice(slices[slice], slice * kSliceSize, network);
  }
  for (size_t aim = 0; aim < heads.size(); ++aim) {
    for (int context = 0; context < PatternNetwork::kContexts; ++context) {
      ExportHead(heads[aim][context], network.heads[aim][context]);
    }
  }
  for (size_t kind = 0; kind < traits.size(); ++kind) {
    for (int shape = 0; shape < kShapes; ++shape) {
      ToIntegers(traits[kind][shape], PatternNetwork::kTraitOne,
                 network.traits[kind][shape].data());
    }
  }
}

}  // namespace tictactoe::training
