// Deletes and expires games.
#pragma once

#include <atomic>

#include "service/play/recorder.h"

namespace tictactoe::service {

// Each method can also fail as the store does, or because its caller has gone.
class GameRemover {
 public:
  GameRemover(Store& store, Recorder& recorder, Hub& hub)
      : store_(store), recorder_(recorder), hub_(hub) {}

  // Refuses with BAD_TOKEN unless the game is `owner`'s, or the caller is an admin. An admin also
  // removes the game's rematches, and leaves watchers nothing to fetch of any of them.
  Task<absl::Status> Delete(const Call& call, const GameId& id, const Verifier& owner);
  // Removes the game only if `game` is still its newest version, and gives whether it did.
  Task<absl::StatusOr<bool>> Erase(const Call& call, GamePtr game);
  // For a game that cannot be read. With an `owner`, it must be theirs.
  Task<absl::Status> EraseDamaged(const Call& call, const GameId& id,
                                  std::optional<Verifier> owner);

  // How many games have been removed here.
  int64_t removals() const { return removals_; }

 private:
  Task<absl::Status> DeleteOne(const Call& call, const GameId& id, std::optional<Verifier> owner);
  // Also hides the tombstones of all that have gone already, that of `id` too.
  Task<absl::Status> DeleteRematchesOf(const Call& call, GameId id);

  Store& store_;
  Recorder& recorder_;
  Hub& hub_;
  std::atomic<int64_t> removals_ = 0;
};

}  // namespace tictactoe::service
