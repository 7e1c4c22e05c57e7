// Turns a batch of changes into one transaction, on one connection.
#pragma once

#include <vector>

#include "service/base/clock.h"
#include "service/store/games.h"

namespace tictactoe::service {

class BatchWriter {
 public:
  using Changes = std::span<const Change* const>;

  // `shared` says whether other servers are to learn of the changes' topics.
  explicit BatchWriter(SqlConnection& sql, bool shared = false) : sql_(sql), shared_(shared) {}

  // `changes` are in ascending order of id, one a game. Returns once they are durable: true for
  // each that was made and false for each conflict. A row that is locked or damaged counts as a
  // conflict, and holds up no other. After an error, any of them may have been made.
  absl::StatusOr<std::vector<bool>> Commit(Changes changes);

 private:
  absl::StatusOr<std::vector<bool>> TryCommit(Changes changes, Locks locks);
  absl::StatusOr<std::vector<bool>> CommitEachFeedApart(Changes changes);
  absl::StatusOr<std::vector<bool>> CommitEachThatIsNotCorrupt(Changes changes);

  SqlConnection& sql_;
  const bool shared_;
  SteadyTime skip_locks_until_;
};

// Removes a game without reading it.
absl::Status EraseDamaged(SqlConnection& sql, const GameId& id, const Verifier& owner,
                          absl::Time now);

}  // namespace tictactoe::service
