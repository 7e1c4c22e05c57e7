#pragma once

#include <string>

#include "service/store/database.h"

namespace tictactoe::service {

// Opens the file, or makes it, and holds it against other servers until the backend is gone. A file
// that is refused is left as it was. Writes fail once the files have been removed or replaced.
absl::StatusOr<Backend> OpenSqlite(const std::string& path, Purpose purpose = Purpose::kServe);

// Writes a consistent copy of `path`, which a server may be using, to `copy`, which must be new or
// an earlier backup. Of several that run at once, each puts a whole backup in place.
absl::Status BackUpSqlite(const std::string& path, const std::string& copy);

}  // namespace tictactoe::service
