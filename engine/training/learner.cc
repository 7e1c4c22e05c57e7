#include "learner.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "gradient.h"
#include "weights.h"

namespace tictactoe::training {
namespace {

constexpr int kBatch = 8192;
constexpr float kDecay = 0.02F;
constexpr float kFirstLayerHaste = 0.5F;  // Each of its units is the sum of hundreds of weights.
constexpr float kTraitHaste = 3;          // Each trait is seldom met.

constexpr size_t kWeightCount = sizeof(Weights) / sizeof(float);
constexpr size_t kFirstHead = offsetof(Weights, heads) / sizeof(float);
constexpr size_t kFirstTrait = offsetof(Weights, traits) / sizeof(float);

float* Flat(Weights& weights) { return reinterpret_cast<float*>(&weights); }

// Sorted by context.
std::vector<Sample> PickBatch(std::span<const Example> examples, Random& random) {
  // Copied in a loop of their own, so that the waits for memory overlap.
  std::vector<Example> picked(kBatch);
  for (Example& one : picked) one = examples[random.Below(static_cast<int>(examples.size()))];

  std::array<std::vector<Sample>, PatternNetwork::kContexts> by_context;
  for (const Example& example : picked) {
    const Aim second_aim = random.Below(2) == 0 ? Aim::kToWin : Aim::kNotToLose;
    const Sample sample(example, random.Below(kSymmetries), second_aim);
    by_context[sample.context].push_back(sample);
  }
  std::vector<Sample> batch;
  batch.reserve(kBatch);
  for (const auto& samples : by_context) batch.insert(batch.end(), samples.begin(), samples.end());
  return batch;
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
  int fits;
};

Learner::Learner() : state_(std::make_unique<State>()) {
  Random random(1);
  state_->weights.Randomize(random);
  std::fill_n(Flat(state_->variance), kWeightCount, 1.0F);
}

Learner::~Learner() = default;

void Learner::Fit(std::span<const Example> examples, int steps, float first_rate, Random& random) {
  constexpr float kWarmingSteps = 20;
  Backpropagation backpropagation;
  for (int step = 0; step < steps; ++step) {
    backpropagation.Run(PickBatch(examples, random), state_->weights, state_->gradient);

    const float warmth = std::min(static_cast<float>(step + 1) / kWarmingSteps, 1.0F);
    const float progress = static_cast<float>(step) / static_cast<float>(steps);
    const float rate = first_rate * warmth * (1 - progress);
    state_->Step(0, kFirstHead, rate * kFirstLayerHaste);
    state_->Step(kFirstHead, kFirstTrait, rate);
    state_->Step(kFirstTrait, kWeightCount, rate * kTraitHaste);
  }
  ++state_->fits;
}

int Learner::fits() const { return state_->fits; }

void Learner::Export(PatternNetwork& network) const { state_->weights.Export(network); }

void Learner::Import(const PatternNetwork& network) { state_->weights.Import(network); }

std::span<std::byte> Learner::bytes() const {
  return std::as_writable_bytes(std::span(state_.get(), 1));
}

}  // namespace tictactoe::training
