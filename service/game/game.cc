#include "service/game/game.h"

namespace tictactoe::service {

Game::Game(std::shared_ptr<const Setup> setup, absl::Time created)
    : setup_(std::move(setup)),
      events_{{created}},
      position_(settings().rules),
      clocks_(settings().time_control) {
  for (const Move move : settings().opening) position_.Play(move);
  StartIfSeated(created);
}

Game::Game(const Game& game, size_t room_for_events)
    : setup_(game.setup_),
      guests_(game.guests_),
      retention_(game.retention_),
      position_(game.position_),
      clocks_(game.clocks_),
      state_(game.state_),
      ending_(game.ending_) {
  events_.reserve(room_for_events);
  events_ = game.events_;
}

Game Game::After(const Event& event, const Guest& guest) const {
  Game next(*this, events_.size() + 1);
  next.Apply(event, guest);
  return next;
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
  const TimeControl& control = settings().time_control;
  events_.push_back(event);
  switch (event.kind) {
    case Event::kCreated:
      break;
    case Event::kJoined:
      guests_[Index(event.mark)] = guest;
      StartIfSeated(event.time);
      break;
    case Event::kMoved:
      clocks_.FinishTurn(control, event.mark, event.time);
      position_.Play(event.move);
      if (position_.over()) End(EndingOnTheBoard(position_));
      break;
    case Event::kResigned:
      clocks_.Stop(control, position_.turn(), event.time);
      End({EndReason::kResignation, Opponent(event.mark)});
      break;
    case Event::kTimedOut:
      clocks_.Stop(control, position_.turn(), event.time);
      End({EndReason::kTimeout, Opponent(event.mark)});
      break;
  }
}

void Game::StartIfSeated(absl::Time now) {
  if (IsOpen(Mark::kX) || IsOpen(Mark::kO)) return;
  state_ = GameState::kInProgress;
  clocks_.StartTurn(now);
}

void Game::End(const Ending& ending) {
  state_ = GameState::kFinished;
  ending_ = ending;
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
  if (state_ != GameState::kInProgress) return absl::InfiniteFuture();
  return clocks_.Deadline(settings().time_control, position_.turn());
}

absl::Time Game::expire_time() const {
  const bool kept = retention_ == absl::ZeroDuration() || turn_deadline() != absl::InfiniteFuture();
  return kept ? absl::InfiniteFuture() : update_time() + retention_;
}

}  // namespace tictactoe::service
