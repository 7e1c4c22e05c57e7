// The schedule of training, in rounds that each play games and then fit all the games so far.
#pragma once

#include <iosfwd>
#include <memory>
#include <vector>

#include "learner.h"
#include "self_play.h"

namespace tictactoe::training {

class Trainer {
 public:
  static constexpr int kRounds = 7;

  // Mean squared errors, on positions of the round that are never fitted.
  struct Errors {
    double before;
    double after;
  };

  // Starts from the scores of Network::Trained().
  Trainer();

  int rounds_done() const { return rounds_done_; }
  size_t positions() const { return examples_.size(); }

  // Fewer than kRounds must be done.
  Errors RunRound(int threads);

  // As PatternNetwork::Trained() reads them.
  void WriteWeights(std::ostream& out) const;

  // All that is needed to go on, in this machine's byte order.
  void Save(std::ostream& out) const;
  // False if `in` is not what Save writes. The trainer is then of no use.
  bool Load(std::istream& in);

 private:
  std::unique_ptr<PatternNetwork> MakeNetwork() const;

  Learner learner_;
  std::vector<Example> examples_;
  int rounds_done_ = 0;
};

}  // namespace tictactoe::training
