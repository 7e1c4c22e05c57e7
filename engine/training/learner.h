// A floating-point twin of the pattern network, fitted to examples by Adam.
#pragma once

#include <iosfwd>
#include <memory>
#include <span>

#include "self_play.h"
#include "src/network/pattern_network.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::training {

class Learner {
 public:
  // Starts with the scores of `network`, give or take a little noise from which traits can grow.
  explicit Learner(const Network& network);
  ~Learner();

  // Takes `steps` batches at random, each example in one of its eight symmetries, at a rate that
  // falls evenly from `first_rate` to nothing.
  void Fit(std::span<const Example> examples, int steps, float first_rate, Random& random);

  // The mean squared error of the expected results.
  double Error(std::span<const Example> examples) const;

  void Export(PatternNetwork& network) const;

  // All that is needed to go on fitting, in this machine's byte order. The stream says if it fails.
  void Save(std::ostream& out) const;
  void Load(std::istream& in);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tictactoe::training
