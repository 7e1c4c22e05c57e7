// Whom a piece of work is for. It goes down every path, so that every wait can end with its caller.
#pragma once

#include <algorithm>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "service/base/clock.h"

namespace tictactoe::service {

struct Call {
  static constexpr std::string_view kAnonymous = "anonymous";
  static constexpr std::string_view kServer = "server";

  // For the server's own work, such as a timeout or a bot's move.
  static Call Own(const Clock& clock, std::stop_token stop) {
    return {.caller = kServer, .arrival = clock.Now(), .stop = std::move(stop)};
  }

  // CANCELLED or DEADLINE_EXCEEDED once nobody is waiting for the answer.
  absl::Status CheckWanted(const Clock& clock) const {
    if (deadline != kNever && clock.SteadyNow() >= deadline) {
      return absl::DeadlineExceededError("The call's deadline has passed.");
    }
    if (stop.stop_requested()) return absl::CancelledError();
    return absl::OkStatus();
  }

  // The last moment at which an answer can still reach the caller before the deadline.
  SteadyTime AnswerBy(const Clock& clock) const {
    constexpr std::chrono::nanoseconds kLongestTrip = std::chrono::milliseconds(250);
    if (deadline == kNever) return kNever;
    return deadline - std::min((deadline - clock.SteadyNow()) / 4, kLongestTrip);
  }

  std::string_view caller = kAnonymous;  // Names the key that was shown. Never the key itself.
  bool admin = false;                    // May find, end and delete any game or player.
  std::string peer;                      // The caller's IP address.
  std::string party;  // Whose share of the server it uses: its caller's, or with no key its peer's.
  absl::Time arrival;  // Decides whether a move was made in time.
  SteadyTime deadline = kNever;
  std::stop_token stop;  // Requested when the caller leaves, also at the deadline.
};

}  // namespace tictactoe::service
