#include "tictactoe/engine/search.h"

#include "src/network/pattern_network.h"
#include "src/search/calibration.h"
#include "src/search/deepening.h"

namespace tictactoe {

struct Searcher::Parts {
  explicit Parts(size_t memory_bytes)
      : evaluator(PatternNetwork::Trained(), memory_bytes / 8),
        deepening(memory_bytes, evaluator) {}

  Evaluator evaluator;
  Deepening deepening;
};

Searcher::Searcher(size_t memory_bytes) : parts_(std::make_unique<Parts>(memory_bytes)) {}

Searcher::~Searcher() = default;

Analysis Searcher::Search(const Position& position, const SearchLimits& limits) {
  assert(!position.over());
  return parts_->deepening.Search(position, limits, CurveFor(position.rules()));
}

void Searcher::Forget() { parts_->deepening.Forget(); }

}  // namespace tictactoe
