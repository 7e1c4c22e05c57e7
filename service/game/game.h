// A game is its setup and a list of events. All else about it follows from those.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "service/game/clocks.h"
#include "service/game/ending.h"
#include "service/game/game_id.h"
#include "service/game/settings.h"
#include "tictactoe/engine/position.h"

namespace tictactoe::service {

// Recognises a secret, and cannot be turned back into it.
struct Verifier {
  std::array<uint8_t, 32> bytes{};

  std::string ToBytes() const { return {bytes.begin(), bytes.end()}; }

  // Takes the same time wherever the two differ.
  friend bool operator==(const Verifier& a, const Verifier& b) {
    unsigned difference = 0;
    for (size_t i = 0; i < a.bytes.size(); ++i) difference |= a.bytes[i] ^ b.bytes[i];
    return difference == 0;
  }
};

// What is fixed at creation.
struct Setup {
  GameId id;
  Settings settings;
  Verifier owner;
  std::string request_id;
  // Of each seat's token or, for an open seat, its invitation.
  std::array<Verifier, 2> seat_secrets;
};

// Someone who took an open seat.
struct Guest {
  std::string name;
  Verifier token;
};

struct Event {
  enum Kind : uint8_t { kCreated, kJoined, kMoved, kResigned, kTimedOut };  // Stored: only append.

  absl::Time time;
  Kind kind = kCreated;
  Mark mark = Mark::kX;
  Move move = {};

  friend bool operator==(const Event&, const Event&) = default;
};

enum class GameState : uint8_t { kWaiting, kInProgress, kFinished };  // Stored: only append.

class Game {
 public:
  // Version 1. The opening must be legal and unfinished.
  Game(std::shared_ptr<const Setup> setup, absl::Time created);

  // Whether `event` could be the next. Says nothing of who may cause it: that is for Decide.
  bool Allows(const Event& event) const;
  // `event` must be allowed. `guest` is for a join.
  void Apply(const Event& event, const Guest& guest = {});
  // A copy with `event` applied.
  Game After(const Event& event, const Guest& guest = {}) const;
  // As it was at `version`, from 1 to the current.
  Game At(int version) const;

  const GameId& id() const { return setup_->id; }
  const Setup& setup() const { return *setup_; }
  const Settings& settings() const { return setup_->settings; }
  const std::vector<Event>& events() const { return events_; }
  int version() const { return static_cast<int>(events_.size()); }
  absl::Time create_time() const { return events_.front().time; }
  absl::Time update_time() const { return events_.back().time; }

  GameState state() const { return state_; }
  EndReason end_reason() const { return ending_.reason; }
  std::optional<Mark> winner() const { return ending_.winner; }

  const Position& position() const { return position_; }
  int next_move_number() const { return position_.moves_played() + 1; }
  std::vector<Move> Moves() const;  // With the opening.

  const Seat& seat(Mark mark) const { return settings().seats[Index(mark)]; }
  const std::optional<Guest>& guest(Mark mark) const { return guests_[Index(mark)]; }
  bool IsOpen(Mark mark) const { return seat(mark).open && !guest(mark); }
  const std::string& name(Mark mark) const;
  // The level of the bot that is to move, or 0.
  int bot_to_move() const;

  absl::Time turn_began() const { return clocks_.turn_began(); }
  // The bank as the turn began.
  absl::Duration time_left(Mark mark) const { return clocks_.bank(mark); }
  // Each of these is InfiniteFuture if there is none.
  absl::Time turn_deadline() const;
  absl::Time expire_time() const;

  // How long the game is kept after its last event; zero is for ever.
  absl::Duration retention() const { return retention_; }
  void set_retention(absl::Duration retention) { retention_ = retention; }

 private:
  Game(const Game& game, size_t room_for_events);

  void StartIfSeated(absl::Time now);
  void End(const Ending& ending);

  std::shared_ptr<const Setup> setup_;
  std::vector<Event> events_;
  std::array<std::optional<Guest>, 2> guests_;
  absl::Duration retention_;
  Position position_;
  Clocks clocks_;
  GameState state_ = GameState::kWaiting;
  Ending ending_;
};

// A version never changes, so threads share it freely.
using GamePtr = std::shared_ptr<const Game>;

}  // namespace tictactoe::service
