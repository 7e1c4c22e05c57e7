#include "tictactoe/engine/network.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "dispatch.h"

namespace tictactoe {
namespace {

using Layer = Network::Layer;

// For each set of squares, which of the eight lines it touches.
constexpr auto kLinesTouched = [] {
  std::array<uint8_t, 1024> touched{};
  for (unsigned squares = 0; squares < touched.size(); ++squares) {
    for (unsigned i = 0; i < kLines.size(); ++i) {
      if (squares & kLines[i]) touched[squares] |= 1U << i;
    }
  }
  return touched;
}();

uint32_t OpenGridFeatures(Squares own, Squares free) {
  const uint32_t threats = Completions(own) & free;
  const unsigned live_lines = 0xFFU & ~kLinesTouched[kAllSquares & ~(own | free)];
  return own >> 1 | threats << 8 | uint32_t{threats != 0} << 20 | uint32_t{live_lines == 0} << 21 |
         uint32_t{(live_lines & kLinesTouched[own]) != 0} << 22 |
         uint32_t{(threats & (threats - 1)) != 0} << 23;
}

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

[[gnu::always_inline]] inline int HeadKernel(const Network::Head& head, const Layer& sums) {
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
  if (grid == 0) return OpenGridFeatures(position.boards_won(mark), position.open_boards());
  if (position.open_boards() & Square(grid)) {
    return OpenGridFeatures(position.marks(mark, grid), position.free(grid));
  }
  if (position.boards_won(mark) & Square(grid)) return 1U << 18;
  return position.boards_won(Opponent(mark)) & Square(grid) ? 1U << 21 : 1U << 21 | 1U << 19;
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
  return Dispatch<HeadKernel>(heads[Context(position)], sums.seen_by[Index(position.turn())]);
}

}  // namespace tictactoe
