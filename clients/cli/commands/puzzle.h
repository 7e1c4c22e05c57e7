// `tictactoe puzzle`: one puzzle, a move at a time.
#pragma once

#include <span>
#include <string>

#include "clients/cli/commands/flags.h"
#include "clients/cli/session/connection.h"

namespace tictactoe::cli {

// `words` are nothing, for one near the player's rating; "daily"; or a puzzle's id or link.
absl::Status RunPuzzle(const Flags& flags, Console& console, Connection& connection,
                       std::span<const std::string> words);

}  // namespace tictactoe::cli
