// tictactoe bot: keeps an engine online as a player of its own.
#pragma once

#include "clients/cli/commands/flags.h"
#include "clients/cli/line/console.h"
#include "clients/cli/session/connection.h"

namespace tictactoe::cli {

// Once it is online, it returns only if its player is deleted or its key is refused.
absl::Status RunBot(const Flags& flags, Console& console, Connection& connection);

}  // namespace tictactoe::cli
