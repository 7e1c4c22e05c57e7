// What a search has spent, against its limits.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "tictactoe/engine/search.h"

namespace tictactoe {

class Meter {
 public:
  Meter() = default;
  // The time runs from now.
  explicit Meter(const SearchLimits& limits) : limits_(limits), node_limit_(limits.nodes) {
    if (limits.time) deadline_ = limits.Now() + *limits.time;
  }

  void Count(uint64_t nodes) { nodes_ += nodes; }
  uint64_t nodes() const { return nodes_; }
  uint64_t nodes_left() const { return node_limit_ - std::min(nodes_, node_limit_); }

  void AllowAtMost(uint64_t more_nodes) {
    node_limit_ = nodes_ + std::min(more_nodes, nodes_left());
    next_check_ = nodes_;
  }

  // Whether the time is up or the caller has cancelled.
  bool MustStop() const { return limits_.Now() >= deadline_ || limits_.stop.stop_requested(); }

  // Whether any limit has been met. It is cheap, since it seldom reads the clock.
  bool Spent() {
    if (nodes_ < next_check_) return false;
    if (nodes_ >= node_limit_ || MustStop()) return true;
    next_check_ = nodes_ + std::min(kNodesBetweenChecks, nodes_left());
    return false;
  }

 private:
  static constexpr uint64_t kNodesBetweenChecks = 512;

  SearchLimits limits_;
  std::chrono::nanoseconds deadline_ = std::chrono::nanoseconds::max();
  uint64_t node_limit_ = 0;
  uint64_t nodes_ = 0;
  uint64_t next_check_ = 0;
};

}  // namespace tictactoe
