// Scores for every move of a position, and verdicts on the moves of a game.
#pragma once

#include <optional>
#include <vector>

#include "tictactoe/engine/search.h"

namespace tictactoe {

// As Searcher::Search, but it shares the limits among all the legal moves, and fills `moves`.
Analysis AnalyzeEveryMove(Searcher& searcher, const Position& position, const SearchLimits& limits);

enum class Judgement : uint8_t { kGood, kInaccuracy, kMistake, kBlunder };

// For a move that gives away `loss` of the expected result.
Judgement Judge(double loss);

struct ReviewedMove {
  ScoredMove played;
  ScoredMove best;  // Never scores less than `played`.
  Judgement judgement;
  double accuracy;               // 1 for the best move, falling evenly to 0 for a blunder.
  std::vector<Move> punishment;  // Expected play after `played`, unless that was good.
};

// Judges a game from its last move backwards. What a move is worth is then known from the moves
// after it, proofs included, and its search can be spent on the moves that were not played. Each
// position has one score, so `played` is always worth just what the next move's `best` leaves.
class Review {
 public:
  // The moves must be legal.
  Review(Rules rules, std::vector<Move> moves) : rules_(rules), moves_(std::move(moves)) {}

  // The number of the earliest move that has been judged, from 1; at first, one past the last.
  int first_judged() const { return static_cast<int>(moves_.size() - verdicts_.size()) + 1; }
  // `number` must be at least that.
  const ReviewedMove& verdict(int number) const { return verdicts_[moves_.size() - number]; }

  // Judges the move before that one. It is best to keep one searcher for all of them.
  void JudgeOneMore(Searcher& searcher, SearchLimits limits);

 private:
  Rules rules_;
  std::vector<Move> moves_;
  std::vector<ReviewedMove> verdicts_;  // Last move first.
  Analysis after_;  // Of the position in which the earliest of those was played.
};

}  // namespace tictactoe
