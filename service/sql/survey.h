// Work on all that a database holds. Both go on past damage, and leave it in the findings.
#pragma once

#include "service/sql/schema.h"

namespace tictactoe::service {

// Reads the database as of one moment, so a server may be using it.
absl::StatusOr<Findings> CheckDatabase(SqlConnection& sql, const Schemas& schemas);

// Adds to `to`, which has been migrated, all of `from` that is whole. It does so in one
// transaction, which is kept only if `before_commit` agrees.
absl::StatusOr<Findings> CopyDatabase(SqlConnection& from, SqlConnection& to,
                                      const Schemas& schemas,
                                      const std::function<absl::Status()>& before_commit);

}  // namespace tictactoe::service
