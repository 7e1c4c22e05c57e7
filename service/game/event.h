// One change to a game.
#pragma once

#include "absl/time/time.h"
#include "tictactoe/engine/types.h"

namespace tictactoe::service {

struct Event {
  // Stored: only append. `mark` is the seat that acted, unless a comment says otherwise.
  enum Kind : uint8_t {
    kCreated,
    kJoined,
    kMoved,
    kResigned,
    kTimedOut,
    kDrawOffered,
    kTakebackOffered,
    kDrawDeclined,
    kTakebackDeclined,
    kDrawAgreed,
    kTakenBack,  // `mark` asked for it.
    kAborted,
    kNoShow,       // `mark` did not come.
    kAdjudgedWon,  // `mark` is the winner.
    kAdjudgedDrawn,
    kAdjudgedAborted,
    kTimeAdded,  // `mark` gets the time.
    kAbandoned,  // `mark` went away.
  };

  absl::Time time;
  Kind kind = kCreated;
  Mark mark = Mark::kX;
  Move move = {};
  absl::Duration time_added = {};

  friend bool operator==(const Event&, const Event&) = default;
};

// The number of the next move, given what it was before `event`. Numbers are never reused, so that
// a move which was on its way during a takeback cannot land. X's are odd.
inline int MoveNumberAfter(const Event& event, int before) {
  if (event.kind == Event::kMoved) return before + 1;
  if (event.kind != Event::kTakenBack) return before;
  const Mark was_to_move = before % 2 == 1 ? Mark::kX : Mark::kO;
  return before + (was_to_move == event.mark ? 2 : 1);
}

}  // namespace tictactoe::service
