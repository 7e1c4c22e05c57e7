// Finds the level that an engine plays at, by moving it up after a good result and down after a
// bad.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "clients/match/statistics.h"
#include "tictactoe/engine/levels.h"

namespace tictactoe::match {

class LevelFinder {
 public:
  // The level to play next.
  int level() const { return level_; }

  // `score` is the engine's mean over a pair of games against `level`.
  void Add(int level, double score) {
    by_level_[level - 1].Add(score);
    if (score != 0.5) level_ = std::clamp(level + (score > 0.5 ? 1 : -1), 1, kMaxLevel);
  }

  const PairScores& ScoresAgainst(int level) const { return by_level_[level - 1]; }

  // Whether it has won every game or lost every game, so that no rating fits.
  bool IsOneSided() const {
    const auto all_scored = [this](double score) {
      return std::ranges::all_of(by_level_, [score](const PairScores& scores) {
        return scores.count() == 0 || scores.Mean() == score;
      });
    };
    return all_scored(0) || all_scored(1);
  }

  // The rating that would be expected to score as it has, within a step beyond the levels' own.
  int Rating() const {
    constexpr int kBeyond = 400;
    int rating = RatingOf(1) - kBeyond;
    while (rating < RatingOf(kMaxLevel) + kBeyond && Surplus(rating) > 0) ++rating;
    return rating;
  }

  int NearestLevel() const {
    const int rating = Rating();
    int level = 1;
    while (level < kMaxLevel && 2 * rating > RatingOf(level) + RatingOf(level + 1)) ++level;
    return level;
  }

 private:
  static int RatingOf(int level) { return RatingOfLevel(Variant::kUltimate, level); }

  // How much more it has scored than a player of that rating would.
  double Surplus(int rating) const {
    double surplus = 0;
    for (int level = 1; level <= kMaxLevel; ++level) {
      const PairScores& scores = ScoresAgainst(level);
      if (scores.count() == 0) continue;
      surplus += scores.count() * (scores.Mean() - ScoreOf(rating - RatingOf(level)));
    }
    return surplus;
  }

  int level_ = 5;
  std::array<PairScores, kMaxLevel> by_level_;
};

}  // namespace tictactoe::match
