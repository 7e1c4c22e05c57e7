// One sitting at a game: shows each version, and plays the seats that this user holds, if any.
#pragma once

#include "clients/cli/console.h"
#include "clients/cli/inbox.h"
#include "clients/cli/seats.h"

namespace tictactoe::cli {

// Gives the seats in the rematch if the player goes on to one, and nothing when the game ends or
// the player quits. Fails with ABORTED if the input ends first. If the player leaves early, says
// that `resume_command` brings them back.
absl::StatusOr<std::optional<Seats>> SitAt(client::Client& client, Console& console, Inbox& inbox,
                                           const Seats& seats, const std::string& resume_command);

}  // namespace tictactoe::cli
