// How a game ended, and who won it.
#pragma once

#include <optional>

#include "service/game/event.h"
#include "tictactoe/engine/position.h"

namespace tictactoe::service {

enum class EndReason : uint8_t {
  kNone,
  kLine,
  kNoMoves,
  kMostBoards,
  kResignation,
  kTimeout,
  kAgreement,
  kAborted,
  kNoShow,
  kAdjudication,
  kAbandoned,
};

enum class Result : uint8_t { kNone, kXWins, kOWins, kDraw, kAborted };

inline Result WinFor(Mark mark) { return mark == Mark::kX ? Result::kXWins : Result::kOWins; }

struct Ending {
  std::optional<Mark> winner() const {
    if (result == Result::kXWins) return Mark::kX;
    if (result == Result::kOWins) return Mark::kO;
    return std::nullopt;
  }

  EndReason reason = EndReason::kNone;
  Result result = Result::kNone;
};

// `position` must be over.
inline Ending EndingOnTheBoard(const Position& position) {
  if (position.outcome() == Outcome::kDrawn) return {EndReason::kNoMoves, Result::kDraw};
  const Mark winner = position.outcome() == Outcome::kXWon ? Mark::kX : Mark::kO;
  return {position.WinningLine() != 0 ? EndReason::kLine : EndReason::kMostBoards, WinFor(winner)};
}

// Nothing unless `event` is of a kind that always ends the game.
inline std::optional<Ending> EndingBy(const Event& event) {
  switch (event.kind) {
    case Event::kResigned:
      return Ending{EndReason::kResignation, WinFor(Opponent(event.mark))};
    case Event::kTimedOut:
      return Ending{EndReason::kTimeout, WinFor(Opponent(event.mark))};
    case Event::kAbandoned:
      return Ending{EndReason::kAbandoned, WinFor(Opponent(event.mark))};
    case Event::kDrawAgreed:
      return Ending{EndReason::kAgreement, Result::kDraw};
    case Event::kAborted:
      return Ending{EndReason::kAborted, Result::kAborted};
    case Event::kNoShow:
      return Ending{EndReason::kNoShow, Result::kAborted};
    case Event::kAdjudgedWon:
      return Ending{EndReason::kAdjudication, WinFor(event.mark)};
    case Event::kAdjudgedDrawn:
      return Ending{EndReason::kAdjudication, Result::kDraw};
    case Event::kAdjudgedAborted:
      return Ending{EndReason::kAdjudication, Result::kAborted};
    default:
      return std::nullopt;
  }
}

}  // namespace tictactoe::service
