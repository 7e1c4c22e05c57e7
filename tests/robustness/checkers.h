// One named checker for each promise.
#pragma once

#include "tests/robustness/history.h"

namespace tictactoe::testing {

// Each violation as "CHECKER: id".
std::vector<std::string> Check(const History& history);

}  // namespace tictactoe::testing
