// The pattern network's weights in floating point, and their conversion to integers and back.
#pragma once

#include <array>

#include "src/network/pattern_network.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::training {

// Some of the first layer's units. A slice of one input's weights fits in the nearest cache, where
// whole rows would not.
struct alignas(64) Slice : std::array<float, 64> {};
inline constexpr int kSlices = PatternNetwork::kWide / Slice().size();

struct Weights {
  struct Input {
    std::array<std::array<Slice, kFeatures>, 2> by_feature;
    std::array<Slice, PatternNetwork::kTraits> by_trait;
  };

  struct FirstLayer {
    std::array<Input, PatternNetwork::kInputs> inputs;
    std::array<Slice, PatternNetwork::kContexts> biases;
  };

  struct Head {
    std::array<std::array<Slice, kSlices / 2>, PatternHead::kNarrow> narrow;
    std::array<float, PatternHead::kNarrow> narrow_bias;
    std::array<float, PatternHead::kNarrow> output;
  };

  using Traits = std::array<float, PatternNetwork::kTraits>;

  // No weight may be greater, or the integers would overflow.
  static constexpr float kMax = 3.99F;

  // Sets them to noise from which a network can grow.
  void Randomize(Random& random);
  void Export(PatternNetwork& network) const;
  // Sets them to give the network's scores.
  void Import(const PatternNetwork& network);

  std::array<FirstLayer, kSlices> slices;
  std::array<std::array<Head, PatternNetwork::kContexts>, kAims.size()> heads;
  std::array<std::array<Traits, kShapes>, 2> traits;
};

}  // namespace tictactoe::training
