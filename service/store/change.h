// One write of a game.
#pragma once

#include <optional>

#include "service/game/game.h"
#include "service/store/notice_log.h"

namespace tictactoe::service {

// Other writes that are made together with a change, or not at all.
struct Riders {
  void Add(const Riders& more) {
    conditions.insert(conditions.end(), more.conditions.begin(), more.conditions.end());
    writes.insert(writes.end(), more.writes.begin(), more.writes.end());
    hopes.insert(hopes.end(), more.hopes.begin(), more.hopes.end());
  }

  // These run first, and the change is made only if each meets a row. They must alter nothing, as
  // in "UPDATE seeks SET id = id WHERE ...", which also locks the row. Each must have
  // condition_held() in its WHERE, which says that those before it did.
  SqlStatements conditions;
  // These run last. Each must have condition_held() in its WHERE, which says that the change was
  // made.
  SqlStatements writes;

  // A conflict is tried again, which is in vain if a condition has failed for good. So after one,
  // each of these queries must find a row, or the change is refused.
  struct Hope {
    SqlStatement query;
    absl::Status refusal;
  };
  std::vector<Hope> hopes;
};

// The two versions on either side of the write. All that the store keeps beside the game follows
// from the pair. It conflicts unless the stored version is still that of `before`; a new game
// conflicts with one that has the same id, or the same owner and request id; a rematch also
// conflicts with its own tombstone.
struct Change {
  GamePtr before;  // Null for a new game.
  GamePtr after;   // Null for a removal.
  // Set if the change goes into its owner's feed, in the same transaction.
  std::optional<absl::Time> feed_time = {};
  // Whether `before` is what this server last wrote, and was not read back. It must then be all
  // that is stored, since after a restore the same version can be another.
  bool guessed = false;
  Riders riders = {};
  std::vector<TopicId> topics = {};  // Those whose readers are to look again.

  // The newer of the two.
  const Game& game() const { return after ? *after : *before; }
  const GameId& id() const { return game().id(); }
  // Whether the game was in that state before and is no longer, or is gone; and the reverse.
  bool Leaves(GameState state) const { return Is(before, state) && !Is(after, state); }
  bool Enters(GameState state) const { return !Is(before, state) && Is(after, state); }

  static bool Is(const GamePtr& game, GameState state) { return game && game->state() == state; }
};

}  // namespace tictactoe::service
