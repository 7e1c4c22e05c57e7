// One sitting at a game: shows each version, and plays the seats that this user holds, if any.
#pragma once

#include "clients/cli/console.h"
#include "clients/cli/news.h"
#include "clients/cli/seats.h"

namespace tictactoe::cli {

// Returns OK when the game ends or the player quits, and ABORTED if the input ends first. If the
// player leaves early, says that `resume_command` brings them back.
absl::Status SitAt(client::Client& client, Console& console, News& news, const Seats& seats,
                   const std::string& resume_command);

}  // namespace tictactoe::cli
