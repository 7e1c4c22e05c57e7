#pragma once

#include <string>

#include "service/sql/connection.h"

namespace tictactoe::service {

// Unless it is to inspect, holds the file against other servers until the connections are gone. To
// serve, makes it if need be. A file that is refused is left as it was. Writes fail once the files
// have been removed or replaced.
absl::StatusOr<Database> OpenSqlite(const std::string& path, Purpose purpose);

// One connection, which any thread may use, to a database that lasts as long as it does.
Database OpenSqliteInMemory();

}  // namespace tictactoe::service
