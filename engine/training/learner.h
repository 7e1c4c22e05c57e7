// A floating-point twin of the pattern network, fitted to examples by Adam.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "self_play.h"
#include "src/network/pattern_network.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::training {

class Learner {
 public:
  // Starts from noise.
  Learner();
  ~Learner();

  // Takes `steps` batches at random, each example in one of its eight symmetries, at a rate that
  // falls evenly from `first_rate` to nothing.
  void Fit(std::span<const Example> examples, int steps, float first_rate, Random& random);

  // How many times it has been fitted.
  int fits() const;

  void Export(PatternNetwork& network) const;
  void Import(const PatternNetwork& network);

  // All that is needed to go on fitting, to be saved or overwritten.
  std::span<std::byte> bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tictactoe::training
