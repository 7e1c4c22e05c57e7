#include "gradient.h"

#include <algorithm>
#include <cmath>

namespace tictactoe::training {
namespace {

using Row = Weights::Row;

constexpr int kWide = PatternNetwork::kWide;
constexpr int kNarrow = PatternNetwork::kNarrow;
constexpr int kTraits = PatternNetwork::kTraits;

// So many samples go through one grid's weights together, which keeps those in the nearest cache.
constexpr size_t kTogether = 16;
// The ten grids, and then the required board.
constexpr int kParts = 11;

// A row that stays in registers, where the compiler would keep an array of floats in memory.
class Registers {
 public:
  explicit Registers(const Row& row) {
    for (int i = 0; i < kCount; ++i) lanes_[i] = Of(row)[i];
  }
  void StoreIn(Row& row) const {
    for (int i = 0; i < kCount; ++i) Of(row)[i] = lanes_[i];
  }
  void Add(const Row& row, float factor = 1) {
    for (int i = 0; i < kCount; ++i) lanes_[i] += factor * Of(row)[i];
  }
  void AddTo(Row& row, float factor = 1) const {
    for (int i = 0; i < kCount; ++i) Of(row)[i] += factor * lanes_[i];
  }
  float Dot(const Row& row) const {
    Lanes sums = {};
    for (int i = 0; i < kCount; ++i) sums += lanes_[i] * Of(row)[i];
    sums +=
        __builtin_shufflevector(sums, sums, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7);
    const auto quarter = __builtin_shufflevector(sums, sums, 0, 1, 2, 3) +
                         __builtin_shufflevector(sums, sums, 4, 5, 6, 7);
    return quarter[0] + quarter[1] + quarter[2] + quarter[3];
  }

 private:
  using Lanes [[gnu::vector_size(64), gnu::may_alias]] = float;
  static constexpr int kCount = sizeof(Row) / sizeof(Lanes);

  static const Lanes* Of(const Row& row) { return reinterpret_cast<const Lanes*>(&row); }
  static Lanes* Of(Row& row) { return reinterpret_cast<Lanes*>(&row); }

  Lanes lanes_[kCount];  // NOLINT(modernize-avoid-c-arrays): a template would drop the attributes.
};

// The weights that one pattern of a sample uses.
struct Part {
  int input = 0;
  int kind = 0;    // Of traits.
  int shape = -1;  // None, if the board is closed.
  std::array<uint32_t, 2> features = {};
};

Part PartOf(const Sample& sample, int number) {
  const bool is_required = number == kParts - 1;
  const int grid = is_required ? sample.context % 10 : number;
  if (is_required && grid == 0) return {};
  const Pattern pattern = sample.grids[grid];
  return {.input = is_required ? PatternNetwork::RequiredInput(grid) : grid,
          .kind = grid == 0 ? 0 : 1,
          .shape = pattern.closed() ? -1 : ShapeOf(pattern),
          .features = {FeaturesOf(pattern), FeaturesOf(pattern.Reversed())}};
}

void AddPart(const Part& part, const Weights& weights, Row& row) {
  const Weights::Input& input = weights.inputs[part.input];
  Registers sum(row);
  for (int side = 0; side < 2; ++side) {
    for (const int bit : Each(part.features[side])) sum.Add(input.by_feature[side][bit]);
  }
  for (int trait = 0; trait < kTraits && part.shape >= 0; ++trait) {
    sum.Add(input.by_trait[trait], weights.traits[part.kind][part.shape][trait]);
  }
  sum.StoreIn(row);
}

void BlamePart(const Part& part, const Weights& weights, const Row& row, Weights& gradient) {
  Weights::Input& input = gradient.inputs[part.input];
  const Registers blame(row);
  for (int side = 0; side < 2; ++side) {
    for (const int bit : Each(part.features[side])) blame.AddTo(input.by_feature[side][bit]);
  }
  for (int trait = 0; trait < kTraits && part.shape >= 0; ++trait) {
    blame.AddTo(input.by_trait[trait], weights.traits[part.kind][part.shape][trait]);
    gradient.traits[part.kind][part.shape][trait] +=
        blame.Dot(weights.inputs[part.input].by_trait[trait]);
  }
}

// Returns the error. With a `gradient`, it replaces the first layer's sums in `row` by their blame.
float RunHead(const Weights::Head& head, float result, Row& row, Weights::Head* gradient) {
  for (float& unit : row) unit = std::min(std::max(unit, 0.0F), 1.0F);
  const Registers wide(row);
  std::array<float, kNarrow> narrow;
  float output = 0;
  for (int unit = 0; unit < kNarrow; ++unit) {
    const float sum = head.narrow_bias[unit] + wide.Dot(head.narrow[unit]);
    narrow[unit] = unit == 0 ? sum : std::max(sum, 0.0F);
    output += narrow[unit] * head.output[unit];
  }
  const float error = 1 / (1 + std::exp(-std::clamp(output, -30.0F, 30.0F))) - result;
  if (gradient == nullptr) return error;

  unsigned active = 0;
  for (int unit = 0; unit < kNarrow; ++unit) active |= unsigned{narrow[unit] != 0} << unit;
  Row blames = {};
  Registers blame(blames);
  for (const int unit : Each(active)) {
    const float share = error * head.output[unit];
    gradient->output[unit] += error * narrow[unit];
    gradient->narrow_bias[unit] += share;
    wide.AddTo(gradient->narrow[unit], share);
    blame.Add(head.narrow[unit], share);
  }
  blame.StoreIn(blames);
  for (int i = 0; i < kWide; ++i) row[i] = row[i] * (1 - row[i]) > 0 ? blames[i] : 0;
  Registers(row).AddTo(gradient->wide_bias);
  return error;
}

double BackpropagateTogether(std::span<const Sample> samples, const Weights& weights,
                             Weights* gradient) {
  std::array<Row, kTogether> rows;
  std::array<std::array<Part, kTogether>, kParts> parts;
  for (size_t i = 0; i < samples.size(); ++i) rows[i] = weights.heads[samples[i].context].wide_bias;
  for (int part = 0; part < kParts; ++part) {
    for (size_t i = 0; i < samples.size(); ++i) parts[part][i] = PartOf(samples[i], part);
    for (size_t i = 0; i < samples.size(); ++i) AddPart(parts[part][i], weights, rows[i]);
  }

  double squared_error = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const int context = samples[i].context;
    const double error = RunHead(weights.heads[context], samples[i].result, rows[i],
                                 gradient == nullptr ? nullptr : &gradient->heads[context]);
    squared_error += error * error;
  }
  if (gradient == nullptr) return squared_error;

  for (int part = 0; part < kParts; ++part) {
    for (size_t i = 0; i < samples.size(); ++i) {
      BlamePart(parts[part][i], weights, rows[i], *gradient);
    }
  }
  return squared_error;
}

}  // namespace

Sample::Sample(const Example& example, int symmetry) : result(example.result) {
  const Position& position = example.position;
  for (int grid = 0; grid <= 9; ++grid) {
    grids[TurnedSquare(grid, symmetry)] =
        Turned(PatternOf(position, grid, position.turn()), symmetry);
  }
  const int required = position.required_board();
  context = Network::Context(position) - required + TurnedSquare(required, symmetry);
}

double Backpropagate(std::span<const Sample> samples, const Weights& weights, Weights* gradient) {
  double squared_error = 0;
  for (size_t first = 0; first < samples.size(); first += kTogether) {
    const size_t count = std::min(kTogether, samples.size() - first);
    squared_error += BackpropagateTogether(samples.subspan(first, count), weights, gradient);
  }
  return squared_error;
}

}  // namespace tictactoe::training
