// What a club does in the fault run and in the simulation: seek, accept, cancel, and play a
// tournament, all for ratings.
#pragma once

#include "tests/robustness/lives.h"

namespace tictactoe::testing {

// Adds one evening to `history`, or a failure. `name` must be no other evening's.
service::Task<> HoldAnEvening(Stage& stage, std::string name, bool quick_games, History& history);

// The names of the promises that it shows to be broken.
std::vector<std::string> CheckEvening(const Evening& evening);

}  // namespace tictactoe::testing
