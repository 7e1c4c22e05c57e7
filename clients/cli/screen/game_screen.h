// A game on the full screen: what each key does, and when the bell rings.
#pragma once

#include "clients/cli/commands/flags.h"
#include "clients/cli/screen/terminal.h"
#include "clients/cli/session/live_game.h"

namespace tictactoe::cli {

// Plays or watches the game and any rematches, until the player leaves. `seats` is kept up to date,
// so that the caller can say how things stand.
absl::Status PlayOnScreen(Terminal& terminal, Connection& connection, const Flags& flags,
                          Seats& seats, EnginePlayer* engine);

}  // namespace tictactoe::cli
