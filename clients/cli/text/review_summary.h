// Who stood better in a reviewed game, and where it turned, in words and as a graph.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tictactoe/engine/types.h"
#include "tictactoe/v1/analysis_service.pb.h"

namespace tictactoe::cli {

using Verdicts = std::span<const v1::ReviewGameResponse>;

// X's expected result before each move, and after the last. There must be a move.
std::vector<double> ScoresForX(Verdicts verdicts);

// The index of the move that cost the loser most since they last stood level or, in a draw, that
// cost anyone most.
std::optional<size_t> CostliestMove(const std::vector<double>& x_scores, Outcome result);

// "Inaccuracy", "Mistake" or "Blunder"; empty for a good move.
std::string NameOf(const v1::ReviewGameResponse& verdict);

// "Accuracy: X 91%  O 78%".
std::string DescribeAccuracy(Verdicts verdicts);

// A bar for each move, up when X stands better, with the mistakes marked below and then listed. It
// fits in 80 columns.
std::string DrawReviewSummary(Verdicts verdicts);

}  // namespace tictactoe::cli
