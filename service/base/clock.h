// The only source of time in the core, so that a test can supply its own.
#pragma once

#include <chrono>
#include <ctime>

#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace tictactoe::service {

using SteadyTime = std::chrono::steady_clock::time_point;
inline constexpr SteadyTime kNever = SteadyTime::max();

// The system's clocks, unless overridden. Any thread may read it.
class Clock {
 public:
  virtual ~Clock() = default;

  // The time that games go by, in whole microseconds as it is stored. It can jump either way.
  virtual absl::Time Now() const { return absl::FromUnixMicros(absl::ToUnixMicros(absl::Now())); }
  // The time that waits go by.
  virtual SteadyTime SteadyNow() const { return std::chrono::steady_clock::now(); }
  // Like the steady time, but it also counts while the machine sleeps.
  virtual absl::Duration Uptime() const {
    timespec uptime{};
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    return absl::Seconds(uptime.tv_sec) + absl::Microseconds(uptime.tv_nsec / 1000);
  }

  // When `span` from now will have passed. A span too long to count is kNever.
  SteadyTime After(absl::Duration span) const {
    constexpr absl::Duration kCentury = absl::Hours(100 * 365 * 24);
    if (span >= kCentury) return kNever;
    return SteadyNow() + absl::ToChronoNanoseconds(std::max(span, -kCentury));
  }
};

}  // namespace tictactoe::service
