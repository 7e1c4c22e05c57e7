// A game as a terminal shows it. All is drawn from the Game message; nothing here knows the rules.
#pragma once

#include <string>

#include "absl/time/time.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::cli {

// The players, the board and the last move, within 80 columns and 19 lines. Colour only repeats
// what the characters already show.
std::string DrawGame(const v1::Game& game, bool colour);

// "[X 04:59 | O 05:00] ", or empty if no clock is running. `now` is the server's time.
std::string DrawClocks(const v1::Game& game, absl::Time now);

}  // namespace tictactoe::cli
