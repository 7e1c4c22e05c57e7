// What a game's creator chooses, and the limits on it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "service/game/refusal.h"
#include "tictactoe/engine/types.h"

namespace tictactoe::service {

struct Seat {
  std::string name;
  bool open = false;
  int bot_level = 0;
  bool keep_name = false;  // Only for an open seat.

  friend bool operator==(const Seat&, const Seat&) = default;
};

inline constexpr absl::Duration kLongestClock = absl::Hours(30 * 24);

// Zero means none.
struct TimeControl {
  absl::Duration initial;
  absl::Duration increment;
  absl::Duration per_move;
  absl::Duration first_move = {};
  bool forgive_outages = false;
  bool forgiveness_stated = false;  // Whether the creator chose that, or left it to the server.

  bool has_bank() const { return initial > absl::ZeroDuration(); }
  bool has_clock() const { return initial + per_move + first_move > absl::ZeroDuration(); }
  // Whether every move has a limit, so that a game ends by itself.
  bool limits_every_move() const { return has_bank() || per_move > absl::ZeroDuration(); }
  // Whether the players are meant to stay at the board: a bank or a move lasts under an hour.
  bool is_quick() const {
    const auto is_short = [](absl::Duration limit) {
      return limit > absl::ZeroDuration() && limit < absl::Hours(1);
    };
    return is_short(initial) || is_short(per_move);
  }

  friend bool operator==(const TimeControl&, const TimeControl&) = default;
};

// What can be asked for, besides moving and resigning.
struct Allow {
  bool draw = false;
  bool takeback = false;
  bool rematch = false;
  bool abort = false;
  bool adjudication = false;
  bool claim = false;

  friend bool operator==(const Allow&, const Allow&) = default;
};

using Labels = std::map<std::string, std::string>;

struct Settings {
  Rules rules;
  std::array<Seat, 2> seats = {Seat{"X"}, Seat{"O"}};
  std::vector<Move> opening;
  TimeControl time_control;
  Labels labels;
  Allow allow = {};
  absl::Duration join_timeout = {};  // Zero means none.
  bool feed = false;
  bool rated = false;
  // Where the game was arranged, if it was not by a caller. At most one is set.
  std::optional<GameId> room = {};
  std::optional<GameId> tournament = {};

  bool has_bot() const { return seats[0].bot_level != 0 || seats[1].bot_level != 0; }

  friend bool operator==(const Settings&, const Settings&) = default;
};

// Whether a request for `asked` is a repeat of the one that made a game with `stored`.
bool IsRepeatOf(const Settings& asked, Settings stored);

// Each of these refuses with INVALID_FIELD.
absl::Status CheckRules(Rules rules);
absl::Status CheckTimeLimit(absl::string_view field, absl::Duration limit);
absl::Status CheckTimeControl(const TimeControl& control);
// A rated game must end by itself, or its loser could walk away. With no bank and no limit for a
// move, it gets a week a move.
TimeControl WithLimitForRated(TimeControl control);
// `is_a_players` says whether each seat has been given to a player.
absl::Status CheckRated(const Settings& settings, std::array<bool, 2> is_a_players);
absl::Status CheckLabels(const Labels& labels);
// Returns the name trimmed, or empty if it would show nothing.
absl::StatusOr<std::string> CheckName(absl::string_view field, const std::string& name);
absl::StatusOr<std::vector<Move>> CheckOpening(const std::string& record, Rules rules);

}  // namespace tictactoe::service
