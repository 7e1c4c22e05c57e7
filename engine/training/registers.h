// A slice that stays in registers, where the compiler would keep an array of floats in memory.
#pragma once

#include "weights.h"

namespace tictactoe::training {

using Lanes [[gnu::vector_size(32), gnu::may_alias]] = float;

inline constexpr int kLanes = sizeof(Lanes) / sizeof(float);

// The sums of neighbouring lanes, within each half: two from `one`, and then two from `other`.
inline Lanes AddNeighbours(Lanes one, Lanes other) {
  return __builtin_shufflevector(one, other, 0, 2, 8, 10, 4, 6, 12, 14) +
         __builtin_shufflevector(one, other, 1, 3, 9, 11, 5, 7, 13, 15);
}

// Adds the total of `make(i)` to `totals[i]`, for each `i` below kLanes.
template <typename Make>
void AddTotals(const Make& make, float* totals) {
  const auto four = [&](int i) {
    return AddNeighbours(AddNeighbours(make(i), make(i + 1)),
                         AddNeighbours(make(i + 2), make(i + 3)));
  };
  const Lanes low = four(0);
  const Lanes high = four(4);
  const Lanes sums = __builtin_shufflevector(low, high, 0, 1, 2, 3, 8, 9, 10, 11) +
                     __builtin_shufflevector(low, high, 4, 5, 6, 7, 12, 13, 14, 15);
  for (int i = 0; i < kLanes; ++i) totals[i] += sums[i];
}

class Registers {
 public:
  Registers() = default;
  explicit Registers(const Slice& slice) {
    for (int i = 0; i < kCount; ++i) lanes_[i] = Of(slice)[i];
  }
  void StoreIn(Slice& slice) const {
    for (int i = 0; i < kCount; ++i) Of(slice)[i] = lanes_[i];
  }
  void Add(const Slice& slice, float factor = 1) {
    for (int i = 0; i < kCount; ++i) lanes_[i] += factor * Of(slice)[i];
  }
  void AddTo(Slice& slice, float factor = 1) const {
    for (int i = 0; i < kCount; ++i) Of(slice)[i] += factor * lanes_[i];
  }
  // Its total is the dot product.
  Lanes Times(const Slice& slice) const {
    Lanes sums = lanes_[0] * Of(slice)[0];
    for (int i = 1; i < kCount; ++i) sums += lanes_[i] * Of(slice)[i];
    return sums;
  }

 private:
  static constexpr int kCount = sizeof(Slice) / sizeof(Lanes);

  static const Lanes* Of(const Slice& slice) { return reinterpret_cast<const Lanes*>(&slice); }
  static Lanes* Of(Slice& slice) { return reinterpret_cast<Lanes*>(&slice); }

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a template would drop the attributes.
  Lanes lanes_[kCount] = {};
};

}  // namespace tictactoe::training
