// The two players' clocks. Each method takes the game's TimeControl, which never changes.
#pragma once

#include <algorithm>
#include <array>

#include "absl/time/time.h"
#include "service/game/settings.h"

namespace tictactoe::service {

class Clocks {
 public:
  explicit Clocks(const TimeControl& control) : banks_{control.initial, control.initial} {}

  void StartTurn(absl::Time now) { turn_began_ = now; }

  // Charges `mover` for the turn so far.
  void Stop(const TimeControl& control, Mark mover, absl::Time now) {
    if (control.has_bank()) banks_[Index(mover)] -= now - turn_began_;
  }

  // Charges `mover` for a move, adds the increment, and starts the other's turn.
  void FinishTurn(const TimeControl& control, Mark mover, absl::Time now) {
    Stop(control, mover, now);
    if (control.has_bank()) banks_[Index(mover)] += control.increment;
    StartTurn(now);
  }

  // When `mover`, whose turn it is, runs out of time. InfiniteFuture if there is no limit.
  absl::Time Deadline(const TimeControl& control, Mark mover) const {
    absl::Duration allowed = absl::InfiniteDuration();
    if (control.has_bank()) allowed = bank(mover);
    if (control.per_move > absl::ZeroDuration()) allowed = std::min(allowed, control.per_move);
    return turn_began_ + allowed;
  }

  absl::Time turn_began() const { return turn_began_; }
  // As the turn began.
  absl::Duration bank(Mark mark) const { return banks_[Index(mark)]; }

 private:
  std::array<absl::Duration, 2> banks_;
  absl::Time turn_began_;
};

}  // namespace tictactoe::service
