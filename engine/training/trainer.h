// The schedule of training, in rounds that each play games and then fit the most recent ones.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "learner.h"
#include "self_play.h"

namespace tictactoe::training {

enum class Course : uint8_t {
  kFromNoise,
  kFurther,  // From the weights that this program was built with.
};

class Trainer {
 public:
  static int Rounds(Course course);

  // Mean squared errors of the expected result, on positions of the round that are never fitted.
  struct Errors {
    double before;
    double after;
  };

  // It keeps its progress in `folder`, in this machine's byte order, apart from the other course's.
  Trainer(Course course, const std::filesystem::path& folder);

  int rounds_done() const { return learner_.fits(); }
  size_t positions() const { return examples_.size(); }
  std::unique_ptr<PatternNetwork> MakeNetwork() const;

  // Goes on from the folder's progress, if it has any. False if that cannot be read.
  bool Resume();
  // Fewer than Rounds() must be done.
  Errors RunRound(int threads);
  // False if the progress cannot be written.
  bool Save() const;

 private:
  std::filesystem::path ExamplesFile(int round) const;

  Course course_;
  std::filesystem::path folder_;
  Learner learner_;
  std::vector<Example> examples_;  // Of the last few rounds, oldest first.
  std::vector<size_t> counts_;     // Of each of those rounds.
};

}  // namespace tictactoe::training
