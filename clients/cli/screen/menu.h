// The menu that a bare `tictactoe` opens: new game, my games, join and rules.
#pragma once

#include "clients/cli/commands/flags.h"
#include "clients/cli/screen/terminal.h"
#include "clients/cli/session/connection.h"

namespace tictactoe::cli {

// Returns when the player quits. A failure is shown on the screen, and leads back to the menu.
void RunMenu(Terminal& terminal, Connection& connection, const Flags& flags);

}  // namespace tictactoe::cli
