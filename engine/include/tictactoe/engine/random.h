#pragma once

#include <cstdint>

namespace tictactoe {

// Spreads every bit of `value` over the result (SplitMix64's finaliser).
constexpr uint64_t Scramble(uint64_t value) {
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

// Unlike <random>'s distributions, gives one sequence for a seed on every platform. Not for
// secrets.
class Random {
 public:
  constexpr explicit Random(uint64_t seed) : state_(Scramble(seed)) {}

  constexpr uint64_t Next() { return Scramble(state_ += 0x9e3779b97f4a7c15); }

  // From 0 to `bound` - 1, uniform to within `bound` parts in 2^32.
  constexpr int Below(int bound) {
    return static_cast<int>((Next() >> 32) * static_cast<uint64_t>(bound) >> 32);
  }

 private:
  uint64_t state_;
};

}  // namespace tictactoe
