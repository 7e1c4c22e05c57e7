// The commands that the client prints for someone to run next. Each can be pasted into a shell.
#pragma once

#include <string>
#include <vector>

#include "clients/cli/commands/flags.h"
#include "clients/cli/secrets/seats.h"

namespace tictactoe::cli {

// "To resume: " and the command that returns to these seats, or to watching if there are none.
std::string HowToResume(const Flags& flags, const Seats& seats);

// Whether the game still waits for a friend whom this user can invite.
bool CanInvite(const Seats& seats);

// The lines of an invitation. Those to be copied start with two spaces. Files with secrets are
// named, and never shown.
std::vector<std::string> HowToJoin(const Flags& flags, const Seats& seats);

}  // namespace tictactoe::cli
