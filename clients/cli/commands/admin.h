// `tictactoe admin`: what a caller whose key is an admin's can do to any player or game.
#pragma once

#include <span>

#include "clients/cli/line/console.h"
#include "tictactoe/client/client.h"

namespace tictactoe::cli {

// `words` are those after "admin".
absl::Status RunAdminCommand(client::Client& client, Console& console,
                             std::span<const std::string> words);

}  // namespace tictactoe::cli
