// The server's analysis, put into words.
#pragma once

#include <string>

#include "clients/cli/line/console.h"
#include "tictactoe/client/client.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::cli {

// The best move in a game in progress.
absl::StatusOr<v1::AnalyzePositionResponse> Advise(client::Client& client, const v1::Game& game);
// "Best move: 7 (a forced win)."
std::string BestMove(const v1::ScoredMove& best);
// The same, and whether the analysis was cut short.
std::string BestMove(const v1::AnalyzePositionResponse& analysis);

// Passes on the verdict on each move, in order. A `budget` of zero picks one to suit.
absl::Status ReviewMoves(client::Client& client, const Record& game, absl::Duration budget,
                         const std::function<void(const v1::ReviewGameResponse&)>& on_move,
                         const std::stop_token& stop = {});

struct AnalysisOptions {
  absl::Duration time;  // For each position. Zero picks one to suit.
  bool all_moves = false;
};

// Reports the best move or, for a game that is over, its course and where it was lost.
absl::Status Analyze(client::Client& client, Console& console, const Record& game,
                     const AnalysisOptions& options);

}  // namespace tictactoe::cli
