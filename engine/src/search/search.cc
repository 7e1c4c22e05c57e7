#include "tictactoe/engine/search.h"

#include "src/network/pattern_network.h"
#include "src/search/calibration.h"
#include "src/search/deepening.h"

namespace tictactoe {

class Searcher::Tree {
 public:
  Deepening deepening;
  Calibration calibration;
};

Searcher::Searcher(size_t memory_bytes)
    : tree_(new Tree{{memory_bytes, PatternNetwork::Trained()}, kPatternNetworkCalibration}) {}

Searcher::Searcher(size_t memory_bytes, const Network& network)
    : tree_(new Tree{{memory_bytes, network}, {}}) {
  if (&network == &Network::Trained()) tree_->calibration = kNetworkCalibration;
}

Searcher::~Searcher() = default;

Analysis Searcher::Search(const Position& position, const SearchLimits& limits) {
  assert(!position.over());
  return tree_->deepening.Search(position, limits, tree_->calibration.For(position.rules()));
}

void Searcher::Forget() { tree_->deepening.Forget(); }

}  // namespace tictactoe
