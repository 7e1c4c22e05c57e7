#include "service/game/game.h"

#include <algorithm>

namespace tictactoe::service {

Game::Game(std::shared_ptr<const Setup> setup, absl::Time created)
    : setup_(std::move(setup)), events_{{created}}, position_(settings().rules) {
  for (const Move move : settings().opening) position_.Play(move);
  banks_.fill(settings().time_control.initial);
}

bool Game::Allows(const Event& event) const {
  if (event.time < update_time()) return false;
  if (event.kind == Event::kJoined) return IsOpen(event.mark);
  if (state() != GameState::kInProgress) return false;
  if (event.kind == Event::kResigned) return true;
  if (event.mark != position_.turn()) return false;
  if (event.kind == Event::kTimedOut) return event.time == turn_deadline();
  return event.kind == Event::kMoved && !position_.Check(event.move);
}

void Game::Apply(const Event& event, const Guest& guest) {
  if (event.kind == Event::kJoined) {
    guests_[Index(event.mark)] = guest;
  } else if (const TimeControl& control = settings().time_control; control.has_bank()) {
    absl::Duration& bank = banks_[Index(position_.turn())];
    bank -= event.time - update_time();
    if (event.kind == Event::kMoved) bank += control.increment;
  }
  if (event.kind == Event::kMoved) position_.Play(event.move);
  events_.push_back(event);
}

Game Game::At(int version) const {
  Game past(setup_, create_time());
  past.retention_ = retention_;
  const Guest nobody;
  for (int i = 1; i < version; ++i) {
    const std::optional<Guest>& joined = guest(events_[i].mark);
    past.Apply(events_[i], joined ? *joined : nobody);
  }
  return past;
}

GameState Game::state() const {
  if (IsOpen(Mark::kX) || IsOpen(Mark::kO)) return GameState::kWaiting;
  return end_reason() == EndReason::kNone ? GameState::kInProgress : GameState::kFinished;
}

EndReason Game::end_reason() const {
  if (events_.back().kind == Event::kResigned) return EndReason::kResignation;
  if (events_.back().kind == Event::kTimedOut) return EndReason::kTimeout;
  if (!position_.over()) return EndReason::kNone;
  if (position_.outcome() == Outcome::kDrawn) return EndReason::kNoMoves;
  return position_.WinningLine() != 0 ? EndReason::kLine : EndReason::kMostBoards;
}

std::optional<Mark> Game::winner() const {
  const Event& last = events_.back();
  if (last.kind == Event::kResigned || last.kind == Event::kTimedOut) return Opponent(last.mark);
  for (const Mark mark : kMarks) {
    if (position_.outcome() == WonBy(mark)) return mark;
  }
  return std::nullopt;
}

std::vector<Move> Game::Moves() const {
  std::vector<Move> moves = settings().opening;
  moves.reserve(position_.moves_played());
  for (const Event& event : events_) {
    if (event.kind == Event::kMoved) moves.push_back(event.move);
  }
  return moves;
}

const std::string& Game::name(Mark mark) const {
  const std::optional<Guest>& joined = guest(mark);
  return joined && !joined->name.empty() ? joined->name : seat(mark).name;
}

int Game::bot_to_move() const {
  return state() == GameState::kInProgress ? seat(position_.turn()).bot_level : 0;
}

absl::Time Game::turn_deadline() const {
  const TimeControl& control = settings().time_control;
  absl::Duration allowed = absl::InfiniteDuration();
  if (control.has_bank()) allowed = time_left(position_.turn());
  if (control.per_move > absl::ZeroDuration()) allowed = std::min(allowed, control.per_move);
  return state() == GameState::kInProgress ? update_time() + allowed : absl::InfiniteFuture();
}

absl::Time Game::expire_time() const {
  const bool kept = retention_ == absl::ZeroDuration() || turn_deadline() != absl::InfiniteFuture();
  return kept ? absl::InfiniteFuture() : update_time() + retention_;
}

}  // namespace tictactoe::service
