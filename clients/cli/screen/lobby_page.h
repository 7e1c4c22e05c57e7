// The lobby on the full screen. While it is open, the player is taken to each game that begins.
#pragma once

#include "clients/cli/commands/flags.h"
#include "clients/cli/screen/terminal.h"
#include "clients/cli/session/connection.h"

namespace tictactoe::cli {

// Returns when the player goes back, having taken back the seek that they made here. `name` is for
// a player who has yet to be made.
absl::Status ShowLobby(Terminal& terminal, Connection& connection, const Flags& flags,
                       const std::string& name);

}  // namespace tictactoe::cli
