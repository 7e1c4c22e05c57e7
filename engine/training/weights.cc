#include "weights.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace tictactoe::training {
namespace {

constexpr size_t kSliceSize = Slice().size();
constexpr float kFinestScale = 512;  // A finer one would leave the output weight too coarse.
constexpr float kOutputOne = float{kScoreScale} * PatternHead::kOutputDivisor *
                             PatternHead::kNarrowDivisor / PatternHead::kProductOne;

void Scatter(std::span<float> weights, float spread, Random& random) {
  for (float& weight : weights)
    weight = spread * static_cast<float>(random.Below(2001) - 1000) / 1000;
}

void ToIntegers(std::span<const float> from, float one, int16_t* to) {
  std::ranges::transform(
      from, to, [one](float weight) { return static_cast<int16_t>(std::lround(weight * one)); });
}

void FromIntegers(std::span<float> to, float one, const int16_t* from) {
  std::ranges::transform(std::span(from, to.size()), to.begin(),
                         [one](float weight) { return weight / one; });
}

// The finest scale at which a narrow unit's weights keep within what PatternHead requires.
float ScaleOf(std::span<const Slice> weights) {
  float scale = kFinestScale;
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

// A narrow unit's scale is not stored, and any would give the same scores. This takes the one at
// which its weights in and out are equally large, as their decay leaves them.
void ImportHead(const PatternHead& from, Weights::Head& to) {
  constexpr int kGroupSize = PatternHead::kGroupSize;
  constexpr float kCoarsestScale = INT8_MAX / Weights::kMax;
  for (int unit = 0; unit < PatternHead::kNarrow; ++unit) {
    float squares = 0;
    for (const auto& group : from.narrow) {
      for (const float weight : group[unit]) squares += weight * weight;
    }
    const auto output = static_cast<float>(from.output[unit]);
    const float even = std::sqrt(std::sqrt(squares) * kOutputOne / (std::abs(output) + 1));
    const float one = std::clamp(even, kCoarsestScale, kFinestScale);
    for (int i = 0; i < PatternHead::kProducts; ++i) {
      const float weight = from.narrow[i / kGroupSize][unit][i % kGroupSize];
      to.narrow[unit][i / kSliceSize][i % kSliceSize] = weight / one;
    }
    to.narrow_bias[unit] =
        static_cast<float>(from.narrow_bias[unit]) / one / PatternHead::kProductOne;
    to.output[unit] = output * one / kOutputOne;
  }
}

// Calls `convert(floats, one, integers)` for each run of weights outside the heads, where `one` is
// the integer that stands for 1.
void ForEachRun(auto& weights, auto& network, const auto& convert) {
  for (int slice = 0; slice < kSlices; ++slice) {
    auto& layer = weights.slices[slice];
    const size_t first = slice * kSliceSize;
    for (int input = 0; input < PatternNetwork::kInputs; ++input) {
      auto& floats = layer.inputs[input];
      auto& integers = network.inputs[input];
      for (int side = 0; side < 2; ++side) {
        for (int bit = 0; bit < kFeatures; ++bit) {
          convert(floats.by_feature[side][bit], PatternRow::kOne,
                  &integers.by_feature[side][bit][first]);
        }
      }
      for (int trait = 0; trait < PatternNetwork::kTraits; ++trait) {
        convert(floats.by_trait[trait], PatternNetwork::kTraitRowOne,
                &integers.by_trait[trait][first]);
      }
    }
    for (int context = 0; context < PatternNetwork::kContexts; ++context) {
      convert(layer.biases[context], PatternRow::kOne, &network.biases[context][first]);
    }
  }
  for (size_t kind = 0; kind < weights.traits.size(); ++kind) {
    for (int shape = 0; shape < kShapes; ++shape) {
      convert(weights.traits[kind][shape], PatternNetwork::kTraitOne,
              network.traits[kind][shape].data());
    }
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
  ForEachRun(*this, network, ToIntegers);
  for (size_t aim = 0; aim < heads.size(); ++aim) {
    for (int context = 0; context < PatternNetwork::kContexts; ++context) {
      ExportHead(heads[aim][context], network.heads[aim][context]);
    }
  }
}

void Weights::Import(const PatternNetwork& network) {
  ForEachRun(*this, network, FromIntegers);
  for (size_t aim = 0; aim < heads.size(); ++aim) {
    for (int context = 0; context < PatternNetwork::kContexts; ++context) {
      ImportHead(network.heads[aim][context], heads[aim][context]);
    }
  }
}

}  // namespace tictactoe::training
