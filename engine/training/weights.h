// The pattern network's weights in floating point, and their conversion from and to integers.
#pragma once

#include <array>

#include "src/network/pattern_network.h"

namespace tictactoe::training {

// Laid out as a PatternNetwork is, but for the narrow layer, which has a row for each unit.
struct Weights {
  struct alignas(64) Row : std::array<float, PatternNetwork::kWide> {};
  using Traits = std::array<float, PatternNetwork::kTraits>;

  struct Input {
    std::array<std::array<Row, Network::kGridFeatures>, 2> by_feature;
    std::array<Row, PatternNetwork::kTraits> by_trait;
  };

  struct Head {
    Row wide_bias;
    std::array<Row, PatternNetwork::kNarrow> narrow;
    std::array<float, PatternNetwork::kNarrow> narrow_bias;
    std::array<float, PatternNetwork::kNarrow> output;
  };

  // No weight may be greater, or the integers would overflow.
  static constexpr float kMax = 4;

  // Copies the weights that the two networks have in common.
  void Import(const Network& network);
  void Export(PatternNetwork& network) const;

  std::array<Input, PatternNetwork::kInputs> inputs;
  std::array<Head, Network::kContexts> heads;
  std::array<std::array<Traits, kShapes>, 2> traits;
};

}  // namespace tictactoe::training
