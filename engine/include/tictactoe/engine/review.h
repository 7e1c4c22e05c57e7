// Scores for every move of a position, and verdicts on the moves of a game.
#pragma once

#include "tictactoe/engine/search.h"

namespace tictactoe {

// As Searcher::Search, but it shares the limits among all the legal moves, and fills `moves`.
Analysis AnalyzeEveryMove(Searcher& searcher, const Position& position, const SearchLimits& limits);

// What `move` is worth, given the analysis of the position after it.
ScoredMove ScoreMove(Move move, const Analysis& after);
// The same for a move that ends the game, as `after`.
ScoredMove ScoreLastMove(Move move, const Position& after);

enum class Judgement : uint8_t { kGood, kInaccuracy, kMistake, kBlunder };

struct ReviewedMove {
  ScoredMove played;
  ScoredMove best;  // Never scores less than `played`.
  Judgement judgement;
};

// `before` is the analysis of the position in which the move was played.
ReviewedMove ReviewMove(const Analysis& before, const ScoredMove& played);

}  // namespace tictactoe
