#include "gradient.h"

#include <algorithm>
#include <cmath>

#include "registers.h"

namespace tictactoe::training {
namespace {

constexpr int kNarrow = PatternHead::kNarrow;
constexpr int kTraits = PatternNetwork::kTraits;

// Only the solver asks about a win or a loss, and no proof is in reach with more open cells.
constexpr int kMostCellsForASecondAim = 52;
constexpr float kWeightOfASecondAim = 0.4F;

using Products = std::array<Slice, kSlices / 2>;

size_t NumberOf(Pattern pattern) { return pattern.own << 8 | pattern.other >> 1; }

// Of traits.
int KindOf(int input) { return input == 0 ? 0 : 1; }

float Clipped(float sum) { return std::min(std::max(sum, 0.0F), 1.0F); }

// Adds to `gradient`, and to the `blames` of the products.
void RunHead(const Weights::Head& head, const Products& products, float target, float weight,
             Weights::Head& gradient, Products& blames) {
  std::array<float, kNarrow> narrow = head.narrow_bias;
  for (size_t half = 0; half < products.size(); ++half) {
    const Registers some(products[half]);
    for (int first = 0; first < kNarrow; first += kLanes) {
      AddTotals([&](int i) { return some.Times(head.narrow[first + i][half]); }, &narrow[first]);
    }
  }
  float output = 0;
  unsigned active = 0;
  for (int unit = 0; unit < kNarrow; ++unit) {
    if (unit != 0) narrow[unit] = std::max(narrow[unit], 0.0F);
    output += narrow[unit] * head.output[unit];
    active |= unsigned{narrow[unit] != 0} << unit;
  }

  const float error = weight * (1 / (1 + std::exp(-std::clamp(output, -30.0F, 30.0F))) - target);
  for (const int unit : Each(active)) {
    gradient.output[unit] += error * narrow[unit];
    gradient.narrow_bias[unit] += error * head.output[unit];
  }
  for (size_t half = 0; half < products.size(); ++half) {
    const Registers some(products[half]);
    for (const int unit : Each(active)) {
      some.AddTo(gradient.narrow[unit][half], error * head.output[unit]);
    }
    Registers blame(blames[half]);
    for (const int unit : Each(active))
      blame.Add(head.narrow[unit][half], error * head.output[unit]);
    blame.StoreIn(blames[half]);
  }
}

}  // namespace

Sample::Sample(const Example& example, int symmetry, Aim second_aim)
    : result(example.chances[Index(Aim::kBestResult)]),
      second_aim(example.position.free_cells() <= kMostCellsForASecondAim ? second_aim
                                                                          : Aim::kBestResult),
      second_chance(example.chances[Index(second_aim)]) {
  const Position& position = example.position;
  for (int grid = 0; grid <= 9; ++grid) {
    grids[TurnedSquare(grid, symmetry)] =
        Turned(PatternOf(position, grid, position.turn()), symmetry);
  }
  const int required = position.required_board();
  context = PatternNetwork::Context(position) - required + TurnedSquare(required, symmetry);
}

void Backpropagation::Run(std::span<const Sample> samples, const Weights& weights,
                          Weights& gradient) {
  for (int input = 0; input < PatternNetwork::kInputs; ++input) FindPatterns(samples, input);
  rows_.resize(samples.size());
  for (int slice = 0; slice < kSlices; ++slice) {
    sums_[slice].clear();
    for (const Sample& sample : samples) {
      sums_[slice].push_back(weights.slices[slice].biases[sample.context]);
    }
    for (int input = 0; input < PatternNetwork::kInputs; ++input) AddRows(slice, input, weights);
  }
  for (size_t i = 0; i < samples.size(); ++i) RunHeads(samples[i], i, weights, gradient);
  for (int slice = 0; slice < kSlices; ++slice) {
    for (int input = 0; input < PatternNetwork::kInputs; ++input) {
      BlameRows(slice, input, weights, gradient);
    }
  }
}

void Backpropagation::FindPatterns(std::span<const Sample> samples, int input) {
  const bool is_required = input >= PatternNetwork::RequiredInput(1);
  const int grid = is_required ? input - PatternNetwork::RequiredInput(0) : input;
  auto& [distinct, uses] = patterns_[input];
  distinct.clear();
  uses.clear();
  for (int i = 0; i < std::ssize(samples); ++i) {
    if (is_required && samples[i].context % 10 != grid) continue;
    const Pattern pattern = samples[i].grids[grid];
    int16_t& number = distinct_by_pattern_[NumberOf(pattern)];
    if (number < 0) {
      number = static_cast<int16_t>(distinct.size());
      distinct.push_back({.features = {FeaturesOf(pattern), FeaturesOf(pattern.Reversed())},
                          .shape = pattern.closed() ? -1 : ShapeOf(pattern)});
    }
    uses.push_back({i, number});
  }
  for (const auto& use : uses) distinct_by_pattern_[NumberOf(samples[use.sample].grids[grid])] = -1;
}

void Backpropagation::AddRows(int slice, int input, const Weights& weights) {
  const Weights::Input& rows = weights.slices[slice].inputs[input];
  const auto& [distinct, uses] = patterns_[input];
  for (size_t i = 0; i < distinct.size(); ++i) {
    const auto& [features, shape] = distinct[i];
    Registers sum;
    for (int side = 0; side < 2; ++side) {
      for (const int bit : Each(features[side])) sum.Add(rows.by_feature[side][bit]);
    }
    for (int trait = 0; trait < kTraits && shape >= 0; ++trait) {
      sum.Add(rows.by_trait[trait], weights.traits[KindOf(input)][shape][trait]);
    }
    sum.StoreIn(rows_[i]);
  }
  for (const auto& use : uses) Registers(rows_[use.distinct]).AddTo(sums_[slice][use.sample]);
}

void Backpropagation::BlameRows(int slice, int input, const Weights& weights, Weights& gradient) {
  const Weights::Input& rows = weights.slices[slice].inputs[input];
  Weights::Input& slopes = gradient.slices[slice].inputs[input];
  const auto& [distinct, uses] = patterns_[input];
  std::fill_n(rows_.begin(), distinct.size(), Slice{});
  for (const auto& use : uses) Registers(sums_[slice][use.sample]).AddTo(rows_[use.distinct]);
  for (size_t i = 0; i < distinct.size(); ++i) {
    const auto [features, shape] = distinct[i];
    const Registers blame(rows_[i]);
    for (int side = 0; side < 2; ++side) {
      for (const int bit : Each(features[side])) blame.AddTo(slopes.by_feature[side][bit]);
    }
    if (shape < 0) continue;
    const Weights::Traits traits = weights.traits[KindOf(input)][shape];
    for (int trait = 0; trait < kTraits; ++trait)
      blame.AddTo(slopes.by_trait[trait], traits[trait]);
    static_assert(kTraits == kLanes);
    AddTotals([&](int trait) { return blame.Times(rows.by_trait[trait]); },
              gradient.traits[KindOf(input)][shape].data());
  }
}

void Backpropagation::RunHeads(const Sample& sample, size_t number, const Weights& weights,
                               Weights& gradient) {
  Products products;
  for (size_t half = 0; half < products.size(); ++half) {
    const Slice& left = sums_[half][number];
    const Slice& right = sums_[half + products.size()][number];
    for (size_t i = 0; i < left.size(); ++i) {
      products[half][i] = Clipped(left[i]) * Clipped(right[i]);
    }
  }

  Products blames = {};
  const auto run = [&](Aim aim, float target, float weight) {
    RunHead(weights.heads[Index(aim)][sample.context], products, target, weight,
            gradient.heads[Index(aim)][sample.context], blames);
  };
  run(Aim::kBestResult, sample.result, 1);
  if (sample.second_aim != Aim::kBestResult) {
    run(sample.second_aim, sample.second_chance, kWeightOfASecondAim);
  }

  for (size_t half = 0; half < products.size(); ++half) {
    Slice& __restrict left = sums_[half][number];
    Slice& __restrict right = sums_[half + products.size()][number];
    for (size_t i = 0; i < left.size(); ++i) {
      const float one = Clipped(left[i]);
      const float other = Clipped(right[i]);
      left[i] = one * (1 - one) > 0 ? blames[half][i] * other : 0;
      right[i] = other * (1 - other) > 0 ? blames[half][i] * one : 0;
    }
  }
  for (int slice = 0; slice < kSlices; ++slice) {
    Registers(sums_[slice][number]).AddTo(gradient.slices[slice].biases[sample.context]);
  }
}

}  // namespace tictactoe::training
