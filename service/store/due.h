// The games that need the server to act: a bot's move, a timeout or expiry. It is a column of each
// game's own row, and not a job, so that a move writes nothing else.
#pragma once

#include <set>
#include <utility>

#include "service/store/games.h"

namespace tictactoe::service {

// Two queues, so that a backlog of expiry cannot delay a clock.
enum class DueKind : uint8_t { kPlay, kExpire };  // Stored: only append.

// When a game is next due: now on a bot's turn, else at its deadline, else at expiry.
// InfiniteFuture if never.
std::pair<DueKind, absl::Time> DueWork(const Game& game);

struct Claimed {
  std::vector<GamePtr> games;
  std::vector<GameId> damaged;
  absl::Time next_due = absl::InfiniteFuture();  // Of all the games in that queue, these included.
};

// For one thread at a time.
class DueQueue {
 public:
  DueQueue(DueKind kind, const Retention& retention) : kind_(kind), retention_(retention) {}

  // Up to `limit` games that are due at `now`. Each is next due when the lease ends or at its
  // deadline, whichever is sooner, unless a commit comes first. A deadline that is a whole
  // lease past no longer counts, so that games which cannot be ended do not block the queue.
  absl::StatusOr<Claimed> Claim(SqlConnection& sql, absl::Time now, absl::Duration lease,
                                int limit);

 private:
  absl::StatusOr<Claimed> ClaimAroundCorruption(SqlConnection& sql, absl::Time now,
                                                const SqlRow& lease, int limit);
  void AddClaimed(const SqlRows& rows, Claimed& claimed) const;

  const DueKind kind_;
  const Retention retention_;
  std::set<SqlValue> corrupt_rows_;
};

// Up to `limit` more games with a deadline or a bot to move. `place` starts empty, and says where
// to go on from.
absl::StatusOr<std::vector<GameId>> NextGamesInPlay(SqlConnection& sql, SqlRow& place, int limit);

// Takes a damaged game out of play, and has it expire at `expire_time`.
absl::Status SetAside(SqlConnection& sql, const GameId& id, absl::Time expire_time);

}  // namespace tictactoe::service
