// Work on any table, by what the database's catalogue says of it.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "service/sql/connection.h"

namespace tictactoe::service {

absl::StatusOr<std::set<std::string>> ListTables(SqlConnection& sql);

// Reads every page of the table and of its indexes, and fails unless they agree.
absl::Status CheckTable(SqlConnection& sql, const std::string& table);

// Gives `visit` all the rows of `select`, a page at a time, in the order of `key`. That names its
// first columns, which must be unique together: "feed, place".
absl::Status VisitRows(SqlConnection& sql, const std::string& select, const std::string& key,
                       const std::function<absl::Status(const SqlRows&)>& visit);

// Adds the rows that `to` lacks. Fails if it has another row with the same key, and with DATA_LOSS
// if they cannot be read.
absl::Status CopyTable(SqlConnection& from, SqlConnection& to, const std::string& table);

}  // namespace tictactoe::service
