// The ways in which a game ends away from the board.
#include <algorithm>

#include "absl/strings/str_format.h"
#include "service/game/rulings.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::service::rulings {
namespace {

std::string HowItEnded(const Game& game) {
  if (game.end_reason() == EndReason::kNoShow) return "a player did not come in time";
  if (game.result() == Result::kAborted) return "it was called off";
  const std::optional<Mark> winner = game.winner();
  if (!winner) return "it was a draw";
  return absl::StrFormat("%c won%s", Letter(*winner),
                         game.end_reason() == EndReason::kTimeout ? " on time" : "");
}

absl::Status GameOver(const Game& game) {
  return Refuse(Reason::kGameOver, "The game is over: " + HowItEnded(game) + ".");
}

bool EndedWith(const Game& game, const Event& event) {
  const Event& last = game.events().back();
  return last.kind == event.kind && last.mark == event.mark;
}

Event Adjudication(Result result, absl::Time now) {
  if (result == Result::kDraw) return {now, Event::kAdjudgedDrawn};
  if (result == Result::kAborted) return {now, Event::kAdjudgedAborted};
  return {now, Event::kAdjudgedWon, result == Result::kXWins ? Mark::kX : Mark::kO};
}

}  // namespace

Decision Rule(const Game& game, const CheckClock& /*command*/, absl::Time now) {
  if (now < game.deadline()) return {};
  return Append(game, game.EventAtDeadline());
}

Decision RequireUnfinished(const Game& game, absl::Time now) {
  if (game.state() == GameState::kFinished) return {GameOver(game)};
  Decision decision = Rule(game, CheckClock{}, now);
  if (decision.next) decision.answer = GameOver(*decision.next);
  return decision;
}

Decision RequirePlay(const Game& game, absl::Time now) {
  Decision decision = RequireUnfinished(game, now);
  if (decision.answer.ok() && game.state() == GameState::kWaiting) {
    decision.answer = Refuse(Reason::kGameNotStarted,
                             "The game has not started. Wait until every seat is taken.");
  }
  return decision;
}

Decision Rule(const Game& game, const Resign& command, absl::Time now) {
  const std::optional<Mark> mark = SeatOfToken(game, command.token);
  if (!mark) return {NotASeatToken()};
  const Event event = {now, Event::kResigned, *mark};
  if (EndedWith(game, event)) return {};
  if (Decision decision = RequirePlay(game, now); !decision.answer.ok()) return decision;
  return Append(game, event);
}

// A move that has been taken back counts, so that an abort once too late stays so.
bool BothHaveMoved(const Game& game) {
  return std::ranges::all_of(kMarks, [&](Mark mark) {
    return std::ranges::any_of(game.events(), [&](const Event& event) {
      return event.kind == Event::kMoved && event.mark == mark;
    });
  });
}

Decision Rule(const Game& game, const Abort& command, absl::Time now) {
  const std::optional<Mark> mark = SeatOfToken(game, command.token);
  if (!mark) return {NotASeatToken()};
  if (!game.settings().allow.abort) return {NotAllowed("abort")};
  const Event event = {now, Event::kAborted, *mark};
  if (EndedWith(game, event)) return {};
  if (Decision decision = RequireUnfinished(game, now); !decision.answer.ok()) return decision;
  if (BothHaveMoved(game)) {
    return {Refuse(Reason::kTooLate,
                   "Both players have moved, so the game cannot be aborted. Play on, or resign.")};
  }
  return Append(game, event);
}

Decision Rule(const Game& game, const Adjudicate& command, absl::Time now) {
  if (!command.by_admin) {
    if (command.owner != game.setup().owner) return {NotTheOwner()};
    if (!game.settings().allow.adjudication) return {NotAllowed("adjudication")};
  }
  const Event event = Adjudication(command.result, now);
  if (EndedWith(game, event)) return {};
  if (Decision decision = RequireUnfinished(game, now); !decision.answer.ok()) return decision;
  return Append(game, event);
}

// A first move that has a limit of its own is left to that.
bool MayClaim(const Game& game, Mark mark) {
  const Settings& settings = game.settings();
  return settings.allow.claim && settings.time_control.is_quick() &&
         game.state() == GameState::kInProgress && game.position().turn() != mark &&
         game.bot_to_move() == 0 && !game.clocks().on_first_move();
}

Decision Rule(const Game& game, const Claim& command, absl::Time now) {
  const std::optional<Mark> mark = SeatOfToken(game, command.token);
  if (!mark) return {NotASeatToken()};
  if (!game.settings().allow.claim) return {NotAllowed("claim")};
  const Event event = {now, Event::kAbandoned, Opponent(*mark)};
  if (EndedWith(game, event)) return {};
  if (Decision decision = RequirePlay(game, now); !decision.answer.ok()) return decision;
  if (!game.settings().time_control.is_quick()) {
    return {
        Refuse(Reason::kNotAllowed, "Only a game with a clock of under an hour can be claimed.")};
  }
  if (!MayClaim(game, *mark) || now < ClaimTime(game, command.absences)) {
    return {Refuse(Reason::kTooEarly,
                   "Your opponent has not been away for long enough of their turn. Play on.")};
  }
  return Append(game, event);
}

Decision Rule(const Game& game, const Withdraw& command, absl::Time now) {
  if (Decision decision = RequireUnfinished(game, now); !decision.answer.ok()) {
    return {.next = std::move(decision.next)};
  }
  return Append(game,
                {now, BothHaveMoved(game) ? Event::kResigned : Event::kAborted, command.mark});
}

}  // namespace tictactoe::service::rulings

namespace tictactoe::service {

absl::Time ClaimTime(const Game& game, const std::array<Absence, 2>& absences) {
  const Mark mover = game.position().turn();
  if (!rulings::MayClaim(game, Opponent(mover))) return absl::InfiniteFuture();
  const Absence& absence = absences[Index(mover)];
  // Any event starts the wait again, since a seat that has just made an offer is not away.
  return std::max({absence.since, game.clocks().forgiven_until(), game.update_time()}) +
         absence.allowed;
}

}  // namespace tictactoe::service
