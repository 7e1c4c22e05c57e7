#include "tictactoe/engine/network.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "src/dispatch.h"
#include "src/network/patterns.h"

namespace tictactoe {
namespace {

using Layer = Network::Layer;

// Features that one move adds or removes, as X sees them.
struct Changes {
  std::array<int16_t, 4 * Network::kGridFeatures> features;
  int size = 0;

  void Add(int grid, Mark mark, uint32_t bits) {
    for (const int bit : Each(bits)) {
      features[size++] = static_cast<int16_t>(Network::Feature(grid, mark == Mark::kX, bit));
    }
  }
};

// The same feature as the other player sees it.
constexpr int Mirrored(int feature) {
  constexpr int kStep = Network::kGridFeatures;
  return feature % (2 * kStep) < kStep ? feature + kStep : feature - kStep;
}

// The two kernels work in integers, so every processor gives the same scores.
[[gnu::always_inline]] inline void ApplyKernel(const Network& network, const Changes& added,
                                               const Changes& removed, const Network::Sums& from,
                                               Network::Sums& to) {
  // Left to itself the compiler keeps the sums in memory; as explicit vectors they fit in
  // registers.
  using Lanes [[gnu::vector_size(32), gnu::may_alias]] = uint16_t;
  constexpr int kVectors = sizeof(Layer) / sizeof(Lanes);
  for (size_t side = 0; side < 2; ++side) {
    const auto weights = [&](int feature) {
      return reinterpret_cast<const Lanes*>(
          &network.features[side == 0 ? feature : Mirrored(feature)]);
    };
    Lanes sum[kVectors];  // NOLINT(modernize-avoid-c-arrays): a template would drop the attributes.
    for (int i = 0; i < kVectors; ++i)
      sum[i] = reinterpret_cast<const Lanes*>(&from.seen_by[side])[i];
    for (int k = 0; k < added.size; ++k) {
      const Lanes* row = weights(added.features[k]);
      for (int i = 0; i < kVectors; ++i) sum[i] += row[i];
    }
    for (int k = 0; k < removed.size; ++k) {
      const Lanes* row = weights(removed.features[k]);
      for (int i = 0; i < kVectors; ++i) sum[i] -= row[i];
    }
    for (int i = 0; i < kVectors; ++i) reinterpret_cast<Lanes*>(&to.seen_by[side])[i] = sum[i];
  }
}

[[gnu::always_inline]] inline int EvaluateKernel(const Network::Head& head, const Layer& sums) {
  alignas(32) Layer wide;
  for (int i = 0; i < Network::kWide; ++i) {
    const auto sum = static_cast<int16_t>(sums[i] + head.wide_bias[i]);
    wide[i] = std::min<int16_t>(std::max<int16_t>(sum, 0), Network::kOne);
  }
  int64_t output = 0;
  for (int unit = 0; unit < Network::kNarrow; ++unit) {
    int sum = head.narrow_bias[unit] * Network::kOne;
    for (int i = 0; i < Network::kWide; ++i) sum += wide[i] * head.narrow[unit][i];
    output += int64_t{unit == 0 ? sum : std::max(sum, 0)} * head.output[unit];
  }
  return static_cast<int>(output / (Network::kOne * Network::kOne * Network::kOne / kScoreScale));
}

}  // namespace

uint32_t GridFeatures(const Position& position, int grid, Mark mark) {
  return FeaturesOf(PatternOf(position, grid, mark));
}

const Network& Network::Trained() {
  static_assert(std::endian::native == std::endian::little);
  static constexpr char kBytes[] =  // NOLINT(modernize-avoid-c-arrays): sized by its literal.
#include "weights.inc"
      ;
  static_assert(sizeof(kBytes) == sizeof(Network) + 1, "weights.bin does not fit the network");
  static Network network;
  [[maybe_unused]] static const void* const once = std::memcpy(&network, kBytes, sizeof(network));
  return network;
}

void Network::Start(const Position& position, Sums& sums) const {
  sums = {};
  const Changes none{};
  for (int grid = 0; grid <= 9; ++grid) {
    Changes added;
    for (const Mark mark : kMarks) added.Add(grid, mark, GridFeatures(position, grid, mark));
    Dispatch<ApplyKernel>(*this, added, none, sums, sums);
  }
}

void Network::Advance(const Position& before, const Sums& from, const Position& after, int board,
                      Sums& to) const {
  Changes added;
  Changes removed;
  const auto compare = [&](int grid) {
    for (const Mark mark : kMarks) {
      const uint32_t old_bits = GridFeatures(before, grid, mark);
      const uint32_t new_bits = GridFeatures(after, grid, mark);
      added.Add(grid, mark, new_bits & ~old_bits);
      removed.Add(grid, mark, old_bits & ~new_bits);
    }
  };
  compare(board);
  if (before.open_boards() != after.open_boards()) compare(0);
  Dispatch<ApplyKernel>(*this, added, removed, from, to);
}

int Network::Evaluate(const Position& position, const Sums& sums) const {
  return Dispatch<EvaluateKernel>(heads[Context(position)], sums.seen_by[Index(position.turn())]);
}

}  // namespace tictactoe
