#include "learner.h"

#include <algorithm>
#include <cmath>
#include <istream>
#include <ostream>
#include <vector>

#include "gradient.h"
#include "weights.h"

namespace tictactoe::training {
namespace {

constexpr int kBatch = 2048;
constexpr float kDecay = 0.02F;
constexpr float kTraitHaste = 4;  // Traits start from nothing, and each is seldom met.

constexpr size_t kWeightCount = sizeof(Weights) / sizeof(float);
constexpr size_t kFirstTrait = offsetof(Weights, traits) / sizeof(float);

float* Flat(Weights& weights) { return reinterpret_cast<float*>(&weights); }

float Noise(float spread, Random& random) {
  return spread * static_cast<float>(random.Below(2001) - 1000) / 1000;
}

}  // namespace

struct Learner::State {
  // Moves the weights from `first` up to `last` against the gradient, and clears that.
  void Step(size_t first, size_t last, float rate) {
    constexpr float kTiny = 1e-12F;  // Keeps idle weights' averages from turning subnormal.
    float* __restrict values = Flat(weights);
    float* __restrict slopes = Flat(gradient);
    float* __restrict means = Flat(mean);
    float* __restrict variances = Flat(variance);
    for (size_t i = first; i < last; ++i) {
      means[i] += 0.1F * (slopes[i] + kTiny - means[i]);
      variances[i] += 0.002F * (slopes[i] * slopes[i] + kTiny - variances[i]);
      const float change = means[i] / std::sqrt(variances[i]) + kDecay * values[i];
      values[i] = std::min(std::max(values[i] - rate * change, -Weights::kMax), Weights::kMax);
      slopes[i] = 0;
    }
  }

  Weights weights;
  Weights gradient;
  Weights mean;
  Weights variance;
};

Learner::Learner(const Network& network) : state_(std::make_unique<State>()) {
  Random random(1);
  Weights& weights = state_->weights;
  weights.Import(network);
  for (Weights::Input& input : weights.inputs) {
    for (Weights::Row& row : input.by_trait) {
      for (float& weight : row) weight = Noise(0.02F, random);
    }
  }
  for (size_t i = kFirstTrait; i < kWeightCount; ++i) Flat(weights)[i] = Noise(0.02F, random);
  std::fill_n(Flat(state_->variance), kWeightCount, 0.1F);
}

Learner::~Learner() = default;

void Learner::Fit(std::span<const Example> examples, int steps, float first_rate, Random& random) {
  std::vector<Example> picked(kBatch);
  std::vector<Sample> batch;
  for (int step = 0; step < steps; ++step) {
    // Copied in a loop of their own, so that the waits for memory overlap.
    for (Example& example : picked) {
      example = examples[random.Below(static_cast<int>(examples.size()))];
    }
    batch.clear();
    for (const Example& example : picked) batch.emplace_back(example, random.Below(kSymmetries));
    std::ranges::stable_sort(batch, {}, &Sample::context);
    Backpropagate(batch, state_->weights, &state_->gradient);

    const float progress = static_cast<float>(step) / static_cast<float>(steps);
    const float rate = first_rate * (1 - progress);
    state_->Step(0, kFirstTrait, rate);
    state_->Step(kFirstTrait, kWeightCount, rate * kTraitHaste);
  }
}

double Learner::Error(std::span<const Example> examples) const {
  std::vector<Sample> samples;
  for (const Example& example : examples) samples.emplace_back(example, 0);
  return Backpropagate(samples, state_->weights, nullptr) / static_cast<double>(samples.size());
}

void Learner::Export(PatternNetwork& network) const { state_->weights.Export(network); }

void Learner::Save(std::ostream& out) const {
  out.write(reinterpret_cast<const char*>(state_.get()), sizeof(State));
}

void Learner::Load(std::istream& in) {
  in.read(reinterpret_cast<char*>(state_.get()), sizeof(State));
}

}  // namespace tictactoe::training
