// The solver's memory of positions.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

namespace tictactoe {

// How much work it would take to show that the side to move reaches its goal, and that it does not.
struct Costs {
  static constexpr uint32_t kEndless = (1U << 26) - 1;

  static constexpr Costs Settled(bool reached) {
    return reached ? Costs{0, kEndless} : Costs{kEndless, 0};
  }
  bool settled() const { return prove == 0 || refute == 0; }

  uint32_t prove;
  uint32_t refute;
};

class ProofTable {
 public:
  explicit ProofTable(size_t bytes)
      : buckets_(std::bit_floor(std::max<size_t>(bytes / sizeof(Bucket), 1))) {}

  void Clear() {
    std::fill(buckets_.begin(), buckets_.end(), Bucket{});
    age_ = 0;
  }
  void NextSearch() { age_ = (age_ + 1) % kAges; }
  void Prefetch(uint64_t key) { __builtin_prefetch(&BucketOf(key)); }

  std::optional<Costs> Find(uint64_t key) {
    for (const Entry& entry : BucketOf(key).entries) {
      if (entry.key != key || entry.work == 0) continue;
      return Costs{static_cast<uint32_t>(entry.prove), static_cast<uint32_t>(entry.refute)};
    }
    return std::nullopt;
  }

  // Replaces the same position, or else the cheapest of the stalest.
  void Store(uint64_t key, Costs costs, uint64_t nodes) {
    const auto worth = [&](const Entry& entry) {
      return entry.key == key ? -1 : static_cast<int>(entry.work) + (entry.age == age_ ? 8 : 0);
    };
    Entry& entry = *std::ranges::min_element(BucketOf(key).entries, {}, worth);
    uint64_t work = std::bit_width(nodes + 1);
    if (entry.key == key) work = std::max<uint64_t>(work, entry.work);
    entry = {key, costs.prove, costs.refute, work, age_};
  }

 private:
  static constexpr uint64_t kAges = 64;

  // Keeps the whole key: a false match could turn into a false proof.
  struct Entry {
    uint64_t key;
    uint64_t prove : 26;
    uint64_t refute : 26;
    uint64_t work : 6;  // The logarithm of the nodes that it took. 0 marks an empty entry.
    uint64_t age : 6;
  };

  struct alignas(64) Bucket {
    std::array<Entry, 4> entries;
  };

  Bucket& BucketOf(uint64_t key) { return buckets_[key & (buckets_.size() - 1)]; }

  std::vector<Bucket> buckets_;
  uint64_t age_ = 0;
};

}  // namespace tictactoe
