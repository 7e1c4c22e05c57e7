// A floating-point twin of the network, fitted to examples by Adam.
#pragma once

#include <deque>
#include <vector>

#include "self_play.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::training {

class Learner {
 public:
  explicit Learner(Random& random);

  // Takes `steps` batches at random, each example in one of its eight symmetries. Returns the mean
  // squared error.
  double Fit(const std::deque<Example>& examples, int steps, float rate, Random& random);

  void Export(Network& network) const;

 private:
  // All are laid out as a Network is.
  std::vector<float> weights_;
  std::vector<float> gradient_;
  std::vector<float> mean_;
  std::vector<float> variance_;
};

}  // namespace tictactoe::training
