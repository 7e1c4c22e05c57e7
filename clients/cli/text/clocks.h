// The players' clocks as they are shown. `now` is always the server's time.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::cli {

struct ClockReading {
  int64_t seconds;
  std::string face;  // "04:59". Its width holds for the whole turn.
};

using Clocks = std::array<ClockReading, 2>;  // X's, then O's.

// "04:59" or, with hours, "  1:04:59".
std::string ClockFace(int64_t seconds, bool with_hours);

// Nothing if no clock is running.
std::optional<Clocks> ReadClocks(const v1::Game& game, absl::Time now);
// "[X 04:59 | O 05:00] ", or empty if no clock is running.
std::string DrawClocks(const v1::Game& game, absl::Time now);

}  // namespace tictactoe::cli
