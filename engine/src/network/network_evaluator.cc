// The evaluator for the public Network.
#include <algorithm>

#include "src/network/evaluator.h"

namespace tictactoe {
namespace {

class NetworkEvaluator final : public Evaluator {
 public:
  explicit NetworkEvaluator(const Network& network) : network_(network) {}

  int Score(const Position& position) override {
    Sum(position);  // Always afresh: each search starts here, and the network may have changed.
    return Clamped(position, sums_);
  }

  void ScoreMoves(const Position& position, int board, Squares cells, CellScores& scores) override {
    if (position != summed_) Sum(position);
    for (const int cell : Each(cells)) {
      const Position after = position.After(MoveAt(board, cell));
      network_.Advance(position, sums_, after, board, sums_after_);
      scores[cell] = static_cast<int16_t>(-Clamped(after, sums_after_));
    }
  }

 private:
  void Sum(const Position& position) {
    network_.Start(position, sums_);
    summed_ = position;
  }

  int Clamped(const Position& position, const Network::Sums& sums) const {
    return std::clamp(network_.Evaluate(position, sums), -kMaxGuess, kMaxGuess);
  }

  Network::Sums sums_;
  Network::Sums sums_after_;
  Position summed_;
  const Network& network_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeEvaluator(const Network& network) {
  return std::make_unique<NetworkEvaluator>(network);
}

}  // namespace tictactoe
