#pragma once

#include <functional>
#include <string>

#include "absl/status/status.h"

namespace tictactoe::service {

using CopyCheck = std::function<absl::Status(const std::string& copy)>;

// Writes a consistent copy of `path`, which a server may be using, and gives it to `check`. Only if
// that passes does it become `backup`, which must be new or an earlier backup. Of several that run
// at once, each puts a whole backup in place. It takes over the signals that end the process.
absl::Status BackUpSqlite(const std::string& path, const std::string& backup,
                          const CopyCheck& check);

}  // namespace tictactoe::service
