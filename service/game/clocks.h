// The two players' clocks. Each method takes the game's TimeControl, which never changes.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "absl/time/time.h"
#include "service/game/settings.h"

namespace tictactoe::service {

// A span in which the service could not take a move.
struct Outage {
  static constexpr absl::Duration kShortest = absl::Seconds(3);
  // Longer than any turn, so that every turn which an outage touched has ended.
  static constexpr absl::Duration kRemembered = absl::Hours(60 * 24);
  // Two replicas' clocks differ by less. A time further ahead is from a clock since put right.
  static constexpr absl::Duration kGreatestSkew = absl::Seconds(5);

  absl::Time began;
  absl::Time ended;
};

class Clocks {
 public:
  explicit Clocks(const TimeControl& control) : banks_{control.initial, control.initial} {}

  // `first` says that the mover has no move standing.
  void StartTurn(const TimeControl& control, absl::Time now, bool first) {
    turn_began_ = now;
    forgiven_until_ = now;
    on_first_move_ = first && control.first_move > absl::ZeroDuration();
  }

  // Charges `mover` for the turn so far.
  void Stop(const TimeControl& control, Mark mover, absl::Time now) {
    if (control.has_bank() && !on_first_move_) banks_[Index(mover)] -= now - turn_began_;
  }

  // Charges `mover` for a move, and adds the increment.
  void FinishTurn(const TimeControl& control, Mark mover, absl::Time now) {
    Stop(control, mover, now);
    if (control.has_bank()) banks_[Index(mover)] += control.increment;
  }

  // Before each move that may be taken back.
  void RememberBanks() { earlier_banks_.push_back(banks_); }
  void RestoreBanks(int moves_back) {
    banks_ = earlier_banks_[earlier_banks_.size() - moves_back];
    earlier_banks_.resize(earlier_banks_.size() - moves_back);
  }

  // The part of `outage` that fell in this turn, and has not been given back.
  absl::Duration TimeLostTo(const Outage& outage, absl::Time deadline) const {
    const absl::Time from = std::max(outage.began, forgiven_until_);
    if (from >= deadline || from >= outage.ended) return absl::ZeroDuration();
    return outage.ended - from;
  }
  void GiveBack(absl::Duration span, absl::Time now) {
    turn_began_ += span;
    forgiven_until_ = now;
  }

  // When `mover`, whose turn it is, runs out of time. InfiniteFuture if there is no limit.
  absl::Time Deadline(const TimeControl& control, Mark mover) const {
    if (on_first_move_) return turn_began_ + control.first_move;
    absl::Duration allowed = absl::InfiniteDuration();
    if (control.has_bank()) allowed = bank(mover);
    if (control.per_move > absl::ZeroDuration()) allowed = std::min(allowed, control.per_move);
    return turn_began_ + allowed;
  }

  // Whether the limit that runs is `first_move`.
  bool on_first_move() const { return on_first_move_; }
  // The turn's start, or else when time was last given back.
  absl::Time forgiven_until() const { return forgiven_until_; }
  // Later by any time that has been given back.
  absl::Time turn_began() const { return turn_began_; }
  // As the turn began.
  absl::Duration bank(Mark mark) const { return banks_[Index(mark)]; }

 private:
  using Banks = std::array<absl::Duration, 2>;

  Banks banks_;
  std::vector<Banks> earlier_banks_;
  absl::Time turn_began_;
  absl::Time forgiven_until_;
  bool on_first_move_ = false;
};

}  // namespace tictactoe::service
