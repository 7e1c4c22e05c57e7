// A tournament's state. An entrant is known by their place in `entrants`, which is fixed from the
// start on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/game/ending.h"
#include "service/game/settings.h"
#include "service/game/verifier.h"

namespace tictactoe::service {

// Each of these enums is stored: only append.
enum class TournamentSystem : uint8_t { kSwiss, kRoundRobin };
enum class TournamentState : uint8_t { kOpen, kRunning, kFinished };
enum class Participation : uint8_t { kPlaying, kWithdrawn, kRemoved };

inline constexpr int kMostSwissRounds = 20;

// What the organiser chooses.
struct TournamentTerms {
  std::string name;
  std::string room;
  TournamentSystem system = TournamentSystem::kSwiss;
  int rounds = 0;  // 0 leaves it to the number of players.
  int games_per_pairing = 2;
  absl::Time start_time = absl::InfiniteFuture();
  Rules rules;
  TimeControl time_control;
  bool rated = false;

  int most_entrants() const { return system == TournamentSystem::kSwiss ? 512 : 32; }

  friend bool operator==(const TournamentTerms&, const TournamentTerms&) = default;
};

struct Entrant {
  std::optional<PlayerId> player;  // Nothing for a bot, and for a player who has been erased.
  int bot_level = 0;
  int rating = 0;  // As they joined. It orders those who have the same points.
  int first_round = 1;
  int missed_rounds = 0;  // Since they last joined.
  Participation participation = Participation::kPlaying;

  bool is_playing() const { return participation == Participation::kPlaying; }

  friend bool operator==(const Entrant&, const Entrant&) = default;
};

// How a game ended, as far as a tournament cares.
struct GameOutcome {
  Result result = Result::kNone;
  std::optional<Mark> absent = {};  // The side that forfeited by not playing.
  bool was_made = true;             // Whether the game ever existed.

  friend bool operator==(const GameOutcome&, const GameOutcome&) = default;
};

// One game, or a bye. The games of one meeting follow each other.
struct Pairing {
  static constexpr int kNobody = -1;

  int round = 0;
  int x = 0;
  int o = kNobody;
  bool is_return = false;           // Whether it is a meeting's second game.
  std::optional<GameId> game = {};  // Set when it is time to make the game.
  GameOutcome outcome = {};
  Result correction = Result::kNone;

  int entrant(Mark mark) const { return mark == Mark::kX ? x : o; }
  bool is_bye() const { return o == kNobody; }
  // What counts.
  Result result() const { return correction == Result::kNone ? outcome.result : correction; }
  bool is_settled() const { return result() != Result::kNone; }

  friend bool operator==(const Pairing&, const Pairing&) = default;
};

// All that a list shows of a tournament.
struct TournamentHead {
  GameId id;
  Verifier owner;
  absl::Time created;
  TournamentTerms terms;
  TournamentState state = TournamentState::kOpen;
  int rounds = 0;  // As now foreseen.
  int round = 0;
  int player_count = 0;
  // Its bots think out of this share of the server, as do those of its creator's other tournaments.
  uint16_t bot_share = 0;

  friend bool operator==(const TournamentHead&, const TournamentHead&) = default;
};

struct Tournament : TournamentHead {
  std::vector<Entrant> entrants = {};
  std::vector<Pairing> pairings = {};

  friend bool operator==(const Tournament&, const Tournament&) = default;
};

}  // namespace tictactoe::service
