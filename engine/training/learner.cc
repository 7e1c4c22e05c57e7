#include "learner.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#if defined(__x86_64__) && !defined(__clang__)
#define TICTACTOE_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define TICTACTOE_VECTORISED
#endif

namespace tictactoe::training {
namespace {

constexpr size_t kWide = Network::kWide;
constexpr size_t kNarrow = Network::kNarrow;
constexpr size_t kWeights = sizeof(Network) / sizeof(int16_t);
constexpr size_t kHeadsAt = Network::kFeatures * kWide;
constexpr size_t kHeadSize = sizeof(Network::Head) / sizeof(int16_t);
constexpr size_t kNarrowAt = kWide;
constexpr size_t kNarrowBiasAt = kNarrowAt + kNarrow * kWide;
constexpr size_t kOutputAt = kNarrowBiasAt + kNarrow;

constexpr int kBatch = 1024;
constexpr float kMaxWeight = 4;  // Keeps the integer sums in range.
constexpr float kDecay = 0.02F;

// Where each of the eight symmetries takes each square. Number 0 stays.
constexpr auto kTurned = [] {
  std::array<std::array<int, 10>, 8> turned{};
  for (int symmetry = 0; symmetry < 8; ++symmetry) {
    for (int square = 0; square < 9; ++square) {
      const int row = symmetry & 1 ? 2 - square / 3 : square / 3;
      const int column = symmetry & 2 ? 2 - square % 3 : square % 3;
      turned[symmetry][square + 1] = 1 + (symmetry & 4 ? column * 3 + row : row * 3 + column);
    }
  }
  return turned;
}();

// Offsets into the weights for one example.
struct Input {
  std::array<size_t, Network::kFeatures> rows;
  int size = 0;
  size_t head;

  Input(const Example& example, const std::array<int, 10>& turned)
      : head(kHeadsAt + kHeadSize * (example.context / 10 * 10 + turned[example.context % 10])) {
    for (int grid = 0; grid <= 9; ++grid) {
      for (int side = 0; side < 2; ++side) {
        for (const int bit : Each(example.grids[grid][side])) {
          const int turned_bit = bit < 18 ? bit / 9 * 9 + turned[bit % 9 + 1] - 1 : bit;
          rows[size++] = kWide * Network::Feature(turned[grid], side == 0, turned_bit);
        }
      }
    }
  }
};

// Adds one example's cross-entropy gradient, and returns its error.
TICTACTOE_VECTORISED float Backpropagate(const Input& input, float target,
                                         const float* __restrict weights,
                                         float* __restrict gradient) {
  const float* head = weights + input.head;
  float* head_gradient = gradient + input.head;

  std::array<float, kWide> wide;
  std::copy_n(head, kWide, wide.begin());
  for (int k = 0; k < input.size; ++k) {
    const float* row = weights + input.rows[k];
    for (size_t i = 0; i < kWide; ++i) wide[i] += row[i];
  }
  for (float& value : wide) value = value < 0 ? 0 : value > 1 ? 1 : value;

  std::array<float, kNarrow> narrow;
  float output = 0;
  for (size_t unit = 0; unit < kNarrow; ++unit) {
    const float* row = head + kNarrowAt + unit * kWide;
    std::array<float, 16> lanes{};  // A fixed order of addition that can still be vectorised.
    for (size_t i = 0; i < kWide; i += lanes.size()) {
#pragma GCC unroll 1
      for (size_t k = 0; k < lanes.size(); ++k) lanes[k] += wide[i + k] * row[i + k];
    }
    const float sum = std::accumulate(lanes.begin(), lanes.end(), head[kNarrowBiasAt + unit]);
    narrow[unit] = unit == 0 ? sum : std::max(sum, 0.0F);
    output += narrow[unit] * head[kOutputAt + unit];
  }
  const float error = 1 / (1 + std::exp(-output)) - target;

  std::array<float, kWide> blame{};
  for (size_t unit = 0; unit < kNarrow; ++unit) {
    if (narrow[unit] == 0) continue;
    const float share = error * head[kOutputAt + unit];
    head_gradient[kOutputAt + unit] += error * narrow[unit];
    head_gradient[kNarrowBiasAt + unit] += share;
    for (size_t i = 0; i < kWide; ++i) {
      head_gradient[kNarrowAt + unit * kWide + i] += share * wide[i];
      blame[i] += share * head[kNarrowAt + unit * kWide + i];
    }
  }
  for (size_t i = 0; i < kWide; ++i) {
    blame[i] = wide[i] * (1 - wide[i]) > 0 ? blame[i] : 0;
    head_gradient[i] += blame[i];
  }
  for (int k = 0; k < input.size; ++k) {
    float* row = gradient + input.rows[k];
    for (size_t i = 0; i < kWide; ++i) row[i] += blame[i];
  }
  return error;
}

TICTACTOE_VECTORISED void Step(float rate, float* __restrict weights, float* __restrict gradient,
                               float* __restrict mean, float* __restrict variance) {
  constexpr float kTiny = 1e-12F;  // Keeps idle weights' averages from turning subnormal, and slow.
  for (size_t i = 0; i < kWeights; ++i) {
    mean[i] += 0.1F * (gradient[i] + kTiny - mean[i]);
    variance[i] += 0.005F * (gradient[i] * gradient[i] + kTiny - variance[i]);
    const float weight =
        weights[i] - rate * (mean[i] / std::sqrt(variance[i]) + kDecay * weights[i]);
    weights[i] = weight < -kMaxWeight ? -kMaxWeight : weight > kMaxWeight ? kMaxWeight : weight;
    gradient[i] = 0;
  }
}

}  // namespace

Learner::Learner(Random& random)
    : weights_(kWeights), gradient_(kWeights), mean_(kWeights), variance_(kWeights, 1) {
  for (size_t i = 0; i < kHeadsAt + kHeadSize; ++i) {
    const float spread = i >= kHeadsAt + kOutputAt ? 0.5F : 0.08F;
    weights_[i] = spread * static_cast<float>(random.Below(2001) - 1000) / 1000;
  }
  // Every head starts alike, so that they ask the same of the first layer.
  for (size_t i = kHeadsAt + kHeadSize; i < kWeights; ++i) weights_[i] = weights_[i - kHeadSize];
}

double Learner::Fit(const std::deque<Example>& examples, int steps, float rate, Random& random) {
  double squared_error = 0;
  std::vector<Example> batch(kBatch);
  for (int step = 0; step < steps; ++step) {
    for (Example& example : batch)
      example = examples[random.Below(static_cast<int>(examples.size()))];
    for (const Example& example : batch) {
      const double error = Backpropagate(Input(example, kTurned[random.Below(8)]), example.result,
                                         weights_.data(), gradient_.data());
      squared_error += error * error;
    }
    Step(rate, weights_.data(), gradient_.data(), mean_.data(), variance_.data());
  }
  return squared_error / steps / kBatch;
}

void Learner::Export(Network& network) const {
  std::vector<int16_t> rounded(kWeights);
  std::ranges::transform(weights_, rounded.begin(), [](float weight) {
    return static_cast<int16_t>(std::lround(weight * Network::kOne));
  });
  std::memcpy(&network, rounded.data(), sizeof(network));
}

}  // namespace tictactoe::training
