// Work on every game in a store.
#pragma once

#include "service/store/database.h"

namespace tictactoe::service {

struct Survey {
  int64_t games = 0;  // Those read whole or, for a copy, those added.
  std::vector<GameId> damaged;
  std::vector<GameId> newer;  // In a format that only a later server can read.
};

absl::StatusOr<Survey> CheckGames(Database& database);

// Copies each readable game that `to` lacks. It can be run again after an interruption, and fails
// if a game is in both at different versions.
absl::StatusOr<Survey> CopyGames(Database& from, Database& to);

}  // namespace tictactoe::service
