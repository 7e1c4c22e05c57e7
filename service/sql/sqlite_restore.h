#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace tictactoe::service {

// Fails for a database whose file is shorter than its header says.
absl::Status CheckNotCutShort(const std::string& path);

// Moves `replacement`, a whole database on the same disk, to `path`, unless a server is using that.
// Gives the name under which what was there is kept, or "" if there was nothing. If it is
// interrupted, a server finds the old database, or the new one, or refuses to start.
absl::StatusOr<std::string> ReplaceSqlite(const std::string& path, const std::string& replacement);

}  // namespace tictactoe::service
