// The line mode: prints each version of a game, and reads moves and commands at a prompt.
#pragma once

#include "clients/cli/commands/flags.h"
#include "clients/cli/line/console.h"
#include "clients/cli/session/live_game.h"

namespace tictactoe::cli {

// Plays or watches the game and any rematches, until the end or `quit`. Fails with ABORTED, having
// said why, if the input ends first. If the player leaves early, says how to come back.
absl::Status PlayAtPrompt(Console& console, Connection& connection, const Flags& flags, Seats seats,
                          EnginePlayer* engine);

// Whether the prompt would take `line` for a move or a command.
bool IsMoveOrCommand(const std::string& line);

}  // namespace tictactoe::cli
