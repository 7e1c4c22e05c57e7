#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace tictactoe::bench {

struct Stopwatch {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

class Samples {
 public:
  void Add(double value) { values_.push_back(value); }
  void Add(const Samples& more) {
    values_.insert(values_.end(), more.values_.begin(), more.values_.end());
  }

  double Quantile(double share) const {
    std::vector<double> sorted = values_;
    std::ranges::sort(sorted);
    return sorted.at(std::min(static_cast<size_t>(share * static_cast<double>(sorted.size())),
                              sorted.size() - 1));
  }
  double Median() const { return Quantile(0.5); }

 private:
  std::vector<double> values_;
};

}  // namespace tictactoe::bench
