// The server's analysis, put into words.
#pragma once

#include <string>

#include "clients/cli/console.h"
#include "tictactoe/client/client.h"

namespace tictactoe::cli {

// One line on the best move in a game in progress.
absl::StatusOr<std::string> Advise(client::Client& client, const v1::Game& game);

// Reports the best move or, for a finished game, where it was lost. `game` needs only its rules,
// record, state and winner. A zero `budget` for each position picks one to suit.
absl::Status Review(client::Client& client, Console& console, const v1::Game& game,
                    absl::Duration budget);

}  // namespace tictactoe::cli
