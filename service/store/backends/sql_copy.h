// The part of `copy` that is not games.
#pragma once

#include "service/store/backends/sql.h"

namespace tictactoe::service {

// Copies the feeds, the tombstones and the record of outages, so that cursors go on working and the
// move itself can be forgiven. It can be run again, and fails if `to` has another feed for an
// owner.
absl::Status CopyTablesBesideGames(SqlConnection& from, SqlConnection& to);

}  // namespace tictactoe::service
