// The floating-point network's answers to examples, and the gradient of its error.
#pragma once

#include <array>
#include <span>

#include "self_play.h"
#include "weights.h"

namespace tictactoe::training {

// An example in one of its symmetries, as the side to move sees it.
struct Sample {
  Sample(const Example& example, int symmetry);

  std::array<Pattern, 10> grids;
  int context;
  float result;
};

// Returns the sum of the squared errors. Unless `gradient` is null, adds the gradient of the
// cross-entropy to it. Samples that are sorted by context go quickest.
double Backpropagate(std::span<const Sample> samples, const Weights& weights, Weights* gradient);

}  // namespace tictactoe::training
