// The gradient of the floating-point network's cross-entropy, over a batch of examples.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "self_play.h"
#include "weights.h"

namespace tictactoe::training {

// An example in one of its symmetries, as the side to move sees it.
struct Sample {
  // It teaches the expected result, and also `second_aim` if the example is near enough to the end.
  Sample(const Example& example, int symmetry, Aim second_aim);

  std::array<Pattern, 10> grids;
  int context;
  float result;
  Aim second_aim;  // kBestResult if there is none.
  float second_chance;
};

// It holds only room to work in.
class Backpropagation {
 public:
  // Adds to `gradient`. Samples that are sorted by context go quickest.
  void Run(std::span<const Sample> samples, const Weights& weights, Weights& gradient);

 private:
  // The samples of a batch share many patterns, so each distinct one is worked on once.
  struct Patterns {
    struct Distinct {
      std::array<uint64_t, 2> features;
      int shape;  // None, as -1, if the board is closed.
    };
    struct Use {
      int sample;
      int distinct;
    };

    std::vector<Distinct> distinct;
    std::vector<Use> uses;
  };

  void FindPatterns(std::span<const Sample> samples, int input);
  void AddRows(int slice, int input, const Weights& weights);
  void BlameRows(int slice, int input, const Weights& weights, Weights& gradient);
  // Replaces the sample's sums by their blame.
  void RunHeads(const Sample& sample, size_t number, const Weights& weights, Weights& gradient);

  std::array<Patterns, PatternNetwork::kInputs> patterns_;
  std::vector<int16_t> distinct_by_pattern_ = std::vector<int16_t>(1 << 18, -1);
  std::array<std::vector<Slice>, kSlices> sums_;  // The first layer's, for each sample.
  std::vector<Slice> rows_;                       // For each distinct pattern of one input.
};

}  // namespace tictactoe::training
