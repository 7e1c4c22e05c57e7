// A seek, and the rules by which seeks are paired and lapse, as pure functions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "service/game/settings.h"
#include "service/game/verifier.h"

namespace tictactoe::service {

// Stored: only append.
enum class SeekState : uint8_t { kOpen, kPaired, kCancelled, kDeclined, kLapsed };

// What the seeker chooses.
struct SeekTerms {
  Rules rules;
  TimeControl time_control;
  bool rated = false;
  std::string room;
  std::optional<PlayerId> opponent;

  friend bool operator==(const SeekTerms&, const SeekTerms&) = default;
};

struct Seek {
  GameId id;
  PlayerId player;
  SeekTerms terms;
  // The same for all the seeks that can be paired with each other. A challenge has one of its own.
  GameId pool;
  int rating = 0;  // The player's, when they made it.
  absl::Time created;
  SeekState state = SeekState::kOpen;
  std::optional<GameId> game = {};

  bool is_quick() const { return terms.time_control.is_quick(); }
};

inline constexpr absl::Duration kLongestSeek = absl::Hours(7 * 24);

GameId PoolOf(const SeekTerms& terms, bool engine, const GameId& seek);

// The greatest gap in rating that a seek accepts after waiting for that long.
int WidestGap(absl::Duration waited);

// Pairs seeks of one pool, the nearest in rating first, as far as the older of each two allows. No
// player is in two pairs. Gives their places in `seeks`.
std::vector<std::pair<size_t, size_t>> PairSeeks(std::span<const Seek> seeks, absl::Time now);

// All but the seats.
Settings SettingsOf(const SeekTerms& terms);

}  // namespace tictactoe::service
