// The parts of `check` and `copy` that must know what a game is. Each is as a Schema describes it.
#pragma once

#include "service/sql/schema.h"

namespace tictactoe::service {

// Every game replays, and the listings, totals and tombstones agree with the games.
absl::Status CheckGames(SqlConnection& sql, Findings& findings);
// Copies each readable game that `to` lacks. It fails if a game is in both at different versions.
absl::Status CopyGames(SqlConnection& from, SqlConnection& to, Findings& findings);

// Each game's entries run to its last version, and skip none.
absl::Status CheckFeeds(SqlConnection& sql, Findings& findings);
// If the feeds are damaged, every cursor expires, so that no reader meets a silent gap.
absl::Status CopyFeeds(SqlConnection& from, SqlConnection& to, Findings& findings);

}  // namespace tictactoe::service
