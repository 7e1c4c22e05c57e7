// The files that all of the project's programs read and keep.
#pragma once

#include <optional>
#include <string>

namespace tictactoe {

// The contents of a file, or of standard input for "-", but at most `limit` + 1 bytes, so that a
// caller can tell that it is too long. If there are none, `errno` says why.
std::optional<std::string> ReadFile(const std::string& path, size_t limit);

// $XDG_STATE_HOME/tictactoe, or ~/.local/state/tictactoe, made if it is missing.
std::optional<std::string> StateFolder();

}  // namespace tictactoe
