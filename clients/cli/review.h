// The server's analysis, put into words.
#pragma once

#include <string>

#include "clients/cli/console.h"
#include "tictactoe/client/client.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::cli {

// One line on the best move in a game in progress.
absl::StatusOr<std::string> Advise(client::Client& client, const v1::Game& game);

struct AnalysisOptions {
  absl::Duration time;  // For each position. Zero picks one to suit.
  bool all_moves = false;
};

// Reports the best move or, for a game that is over, its course and where it was lost.
absl::Status Analyze(client::Client& client, Console& console, const Record& game,
                     const AnalysisOptions& options);

}  // namespace tictactoe::cli
