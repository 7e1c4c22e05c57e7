// The search's memory of positions that it has seen.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "tictactoe/engine/types.h"

namespace tictactoe {

class Table {
 public:
  enum Bound : uint8_t { kUnbounded = 0, kAtLeast = 1, kAtMost = 2, kExactly = 3 };

  // Keeps the whole key: a false match could turn into a false proof.
  struct Entry {
    uint64_t key;
    int16_t score;
    Move move;
    uint8_t depth;
    Bound bound;
    uint8_t age;
  };

  explicit Table(size_t bytes)
      : buckets_(std::bit_floor(std::max<size_t>(bytes / sizeof(Bucket), 1))) {}

  void Clear() {
    std::fill(buckets_.begin(), buckets_.end(), Bucket{});
    age_ = 0;
  }
  void NextSearch() { ++age_; }
  void Prefetch(uint64_t key) { __builtin_prefetch(&BucketOf(key)); }

  const Entry* Find(uint64_t key) {
    for (const Entry& entry : BucketOf(key).entries) {
      if (entry.key == key && entry.depth != 0) return &entry;
    }
    return nullptr;
  }

  // Replaces the same position, or else the shallowest of the stalest.
  void Store(uint64_t key, int score, Move move, int depth, Bound bound) {
    const auto worth = [&](const Entry& entry) {
      return entry.key == key ? -1 : entry.depth + (entry.age == age_ && entry.depth ? 100 : 0);
    };
    *std::ranges::min_element(BucketOf(key).entries, {}, worth) = {
        key, static_cast<int16_t>(score), move, static_cast<uint8_t>(depth), bound, age_};
  }

 private:
  struct alignas(64) Bucket {
    std::array<Entry, 4> entries;
  };

  Bucket& BucketOf(uint64_t key) { return buckets_[key & (buckets_.size() - 1)]; }

  std::vector<Bucket> buckets_;
  uint8_t age_ = 0;
};

}  // namespace tictactoe
