// The table `tombstones`: the last version of each game that was removed while anyone could still
// be catching up with it.
#pragma once

#include "service/store/games.h"

namespace tictactoe::service {

// How long after its last event a removed game is kept for watchers who are behind.
inline constexpr absl::Duration kTombstoneLife = absl::Hours(2);

struct Tombstone {
  // Null if it is damaged. Only a game in a feed has kept its names and labels, and none has kept
  // its players, whose erasure could not find it here.
  GamePtr game;
  bool hidden;  // From watchers, by an admin.

  // What a watcher may still be sent. Null if nothing.
  GamePtr ForWatchers(absl::Time now) const;
};

// Nothing if there is none.
absl::StatusOr<std::optional<Tombstone>> LoadTombstone(SqlConnection& sql, const GameId& id);

// The write to go with the removal of `game` at `now`, if it needs one. A game in a feed is kept
// until its removal has been trimmed from that.
std::optional<SqlStatement> Bury(const Game& game, absl::Time now, bool hidden);
absl::Status HideTombstones(SqlConnection& sql, std::span<const GameId> ids);
// Those of `ids` that have one.
absl::StatusOr<std::vector<GameId>> FindTombstones(SqlConnection& sql, std::span<const GameId> ids);

inline constexpr int kTombstonesPerPurge = 512;
// Removes up to that many that have outlived their use, and gives how many.
absl::StatusOr<int64_t> PurgeTombstones(SqlConnection& sql, absl::Time now);

}  // namespace tictactoe::service
