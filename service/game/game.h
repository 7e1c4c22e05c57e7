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
#include "service/game/offers.h"
#include "service/game/settings.h"
#include "service/game/verifier.h"
#include "tictactoe/engine/position.h"

namespace tictactoe::service {

// Where a rematch comes from. Its players' tokens are those of the chain's first game.
struct Origin {
  GameId first_id;
  bool swapped;  // Whether X here was O there.
};

// What a game shows of a seat's strength.
struct Rating {
  double value = 1500;
  double deviation = 350;
  int games = 0;
};

// What is fixed at creation.
struct Setup {
  GameId id;
  Settings settings;
  Verifier owner;
  std::string request_id;
  // Of each seat's token or, for an open seat, its invitation. A rematch has only tokens.
  std::array<Verifier, 2> seat_secrets;
  std::optional<Origin> origin = {};  // Only for a rematch.
  // The one part that comes later: a rated game is given these as it begins.
  std::optional<std::array<Rating, 2>> ratings = {};
};

// Someone who took an open seat.
struct Guest {
  std::string name;
  Verifier token;
};

// How long after a game its rematch can be made, and how long that waits with no `join_timeout`.
inline constexpr absl::Duration kRematchTime = absl::Hours(1);

enum class GameState : uint8_t { kWaiting, kInProgress, kFinished };  // Stored: only append.

class Game {
 public:
  // Version 1. The opening must be legal and unfinished.
  Game(std::shared_ptr<const Setup> setup, absl::Time created);

  // Whether `event` could be the next. Says nothing of who may cause it: that is for Decide.
  bool Allows(const Event& event) const;
  // `event` must be allowed. `guest` is for a join.
  void Apply(const Event& event, const Guest& guest = {});
  void Reserve(int versions) { events_.reserve(versions); }
  // A copy with `event` applied.
  Game After(const Event& event, const Guest& guest = {}) const;
  // As it was at `version`, from 1 to the current.
  Game At(int version) const;
  // A copy that says nothing of who played it, or why.
  Game WithoutNamesOrLabels() const;
  // A copy in which a player's seat, or every player's, is nobody's and has no name.
  Game WithoutPlayer(Mark mark) const;
  Game WithoutPlayers() const;
  // A copy in which the seat has another name. Empty is its letter.
  Game WithName(Mark mark, const std::string& name) const;
  Game WithRatings(const std::array<Rating, 2>& ratings) const;
  // A copy of an unfinished game in which the events that a wrong clock dated after `now` are moved
  // back, so that the last is at `now`.
  Game Redated(absl::Time now) const;
  // Goes on to `version` of `later`, which is this game at that version or beyond.
  void CatchUp(const Game& later, int version);

  const GameId& id() const { return setup_->id; }
  const Setup& setup() const { return *setup_; }
  const Settings& settings() const { return setup_->settings; }
  const std::vector<Event>& events() const { return events_; }
  int version() const { return static_cast<int>(events_.size()); }
  absl::Time create_time() const { return events_.front().time; }
  absl::Time update_time() const { return events_.back().time; }

  GameState state() const { return state_; }
  EndReason end_reason() const { return ending_.reason; }
  Result result() const { return ending_.result; }
  std::optional<Mark> winner() const { return ending_.winner(); }

  const Position& position() const { return position_; }
  int next_move_number() const { return next_move_number_; }
  // What that was at `version`.
  int MoveNumberAt(int version) const;
  // Those that stand, with the opening.
  std::vector<Move> Moves() const;
  // How many moves a takeback by `mark` would undo. 0 if it has none standing, past the opening.
  int MovesToTakeBack(Mark mark) const;
  // Whether anyone has moved, past the opening, even if that was taken back.
  bool was_played() const;
  const Offers& offers() const { return offers_; }

  const Seat& seat(Mark mark) const { return settings().seats[Index(mark)]; }
  const std::optional<Guest>& guest(Mark mark) const { return guests_[Index(mark)]; }
  bool IsOpen(Mark mark) const { return seat(mark).open && !guest(mark); }
  bool HasOpenSeat() const { return IsOpen(Mark::kX) || IsOpen(Mark::kO); }
  bool IsBot(Mark mark) const { return seat(mark).bot_level != 0; }
  const std::string& name(Mark mark) const;
  // Of the token that plays the seat. Null for a bot's, and for one that anybody may yet take.
  const Verifier* token(Mark mark) const;
  // Nothing unless a player has the seat, or it is kept for one.
  std::optional<PlayerId> player(Mark mark) const;
  // Whether any seat is a player's, or was until they were erased.
  bool has_players() const;
  // Whether it is rated, and has just begun without being given its ratings.
  bool needs_ratings() const { return settings().rated && !setup_->ratings && !HasOpenSeat(); }
  // The level of the bot that is to move, or 0.
  int bot_to_move() const;

  const Clocks& clocks() const { return clocks_; }
  // The seat that must act by the deadline: the one to move, or else one that has yet to join.
  Mark awaited() const;
  // Whether a deadline is running that an outage would put off.
  bool forgives_outages() const;
  // Each of these is InfiniteFuture if there is none.
  absl::Time turn_deadline() const;
  absl::Time join_deadline() const;
  absl::Time rematch_deadline() const;
  absl::Time expire_time() const;
  // When the game ends if nothing happens first.
  absl::Time deadline() const { return std::min(turn_deadline(), join_deadline()); }
  // The event that ends it then.
  Event EventAtDeadline() const;

  // How long the game is kept after its last event; zero is for ever.
  absl::Duration retention() const { return retention_; }
  void set_retention(absl::Duration retention) { retention_ = retention; }

 private:
  Game(const Game& game, size_t room_for_events);

  Game WithHolder(Mark mark, const std::string& name, std::optional<Verifier> token) const;

  bool AllowsInPlay(const Event& event) const;
  void StartIfSeated(absl::Time now);
  void StartTurn(absl::Time now);
  void Play(const Event& event);
  void TakeBack(const Event& event);
  void End(absl::Time now, const Ending& ending);
  int moves_past_opening() const;

  std::shared_ptr<const Setup> setup_;
  std::vector<Event> events_;
  std::array<std::optional<Guest>, 2> guests_;
  absl::Duration retention_;
  Position position_;
  int next_move_number_;
  Clocks clocks_;
  Offers offers_;
  GameState state_ = GameState::kWaiting;
  Ending ending_;
};

// A version never changes, so threads share it freely.
using GamePtr = std::shared_ptr<const Game>;

}  // namespace tictactoe::service
