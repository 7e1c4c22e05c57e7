// What the scores of a match show. The two games of a pair share an opening, so a pair is the unit.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace tictactoe::match {

inline double EloOf(double score) { return -400 * std::log10(1 / std::clamp(score, 0.0, 1.0) - 1); }
inline double ScoreOf(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

// The mean scores of pairs of games, each from 0 to 1.
class PairScores {
 public:
  void Add(double score) {
    ++count_;
    sum_ += score;
    squares_ += score * score;
  }

  int count() const { return count_; }
  // These need at least one pair.
  double Mean() const { return sum_ / count_; }
  double Variance() const { return std::max(squares_ / count_ - Mean() * Mean(), 0.0); }
  // Half the width of the mean's 95% interval.
  double Error() const { return 1.96 * std::sqrt(Variance() / std::max(count_ - 1, 1)); }

 private:
  int count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

// A sequential probability ratio test of whether the first engine leads by `elo1` or only by
// `elo0`. At either, it gives the wrong verdict about one time in twenty.
struct Sprt {
  enum class Verdict : uint8_t { kUndecided, kPassed, kFailed };

  static constexpr double kBound = 2.944;  // The logarithm of 0.95 / 0.05.

  // By the normal approximation.
  double LogLikelihoodRatio(PairScores scores) const {
    // A few like results have no variance, and would settle the test at once. So a pair won and a
    // pair lost are added.
    scores.Add(0);
    scores.Add(1);
    const double low = ScoreOf(elo0);
    const double high = ScoreOf(elo1);
    return scores.count() * (high - low) * (scores.Mean() - (low + high) / 2) / scores.Variance();
  }

  Verdict Judge(const PairScores& scores) const {
    const double ratio = LogLikelihoodRatio(scores);
    if (std::abs(ratio) < kBound) return Verdict::kUndecided;
    return ratio > 0 ? Verdict::kPassed : Verdict::kFailed;
  }

  double elo0;
  double elo1;
};

}  // namespace tictactoe::match
