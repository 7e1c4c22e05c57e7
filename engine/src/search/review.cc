#include "tictactoe/engine/review.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "src/search/calibration.h"

namespace tictactoe {
namespace {

// How much of the expected result a move must give away.
constexpr double kInaccuracy = 0.06;
constexpr double kMistake = 0.12;
constexpr double kBlunder = 0.24;

Proof Reversed(Proof proof) {
  if (proof == Proof::kWin) return Proof::kLoss;
  return proof == Proof::kLoss ? Proof::kWin : proof;
}

constexpr size_t kLongestLine = 9;

// What `move` is worth, given the analysis of the position after it.
ScoredMove ScoreMove(Move move, const Analysis& after) {
  return {move, Rounded(1 - after.score), Reversed(after.proof)};
}

// The game's result, for the side that would be next to move. Its line is empty.
Analysis ResultOf(const Position& end) {
  if (end.outcome() == Outcome::kDrawn) return {.proof = Proof::kDraw};
  if (end.outcome() == WonBy(end.turn())) return {.proof = Proof::kWin, .score = 1};
  return {.proof = Proof::kLoss, .score = 0};
}

struct Option {
  // Greater is better. Of proven wins the quickest comes first, and of losses the slowest.
  auto Merit() const {
    const int length = static_cast<int>(line.size());
    if (scored.proof == Proof::kWin) return std::tuple(scored.score, 1, -length);
    if (scored.proof == Proof::kLoss) return std::tuple(scored.score, -1, length);
    return std::tuple(scored.score, 0, 0);
  }

  ScoredMove scored;
  std::vector<Move> line;  // After the move.
};

}  // namespace

Analysis AnalyzeEveryMove(Searcher& searcher, const Position& position,
                          const SearchLimits& limits) {
  const std::chrono::nanoseconds start = limits.Now();
  Analysis analysis;
  std::vector<Option> options;
  int moves_left = position.CountMoves();
  for (const Move move : position.LegalMoves()) {
    // What a quick proof leaves over goes to the moves after it.
    SearchLimits share = limits;
    share.nodes = (limits.nodes - std::min(analysis.nodes, limits.nodes)) / moves_left;
    if (limits.time) {
      const auto spent = std::chrono::ceil<std::chrono::microseconds>(limits.Now() - start);
      share.time = (*limits.time - spent) / moves_left;
    }
    --moves_left;

    const Position after = position.After(move);
    const Analysis reply = after.over() ? ResultOf(after) : searcher.Search(after, share);
    options.push_back({ScoreMove(move, reply), reply.line});
    analysis.nodes += reply.nodes;
    analysis.depth = std::max(analysis.depth, reply.depth + 1);
  }

  std::ranges::stable_sort(options, std::greater<>(), &Option::Merit);
  for (const Option& option : options) analysis.moves.push_back(option.scored);
  const Option& best = options.front();
  analysis.line = {best.scored.move};
  analysis.line.insert(analysis.line.end(), best.line.begin(), best.line.end());
  analysis.score = best.scored.score;
  // Short of a win, any move that is not proven might be better than it seems.
  const bool all_proven = std::ranges::count(analysis.moves, Proof::kNone, &ScoredMove::proof) == 0;
  if (all_proven || best.scored.proof == Proof::kWin) analysis.proof = best.scored.proof;
  return analysis;
}

Judgement Judge(double loss) {
  if (loss >= kBlunder) return Judgement::kBlunder;  // As is any proven result thrown away.
  if (loss >= kMistake) return Judgement::kMistake;
  return loss >= kInaccuracy ? Judgement::kInaccuracy : Judgement::kGood;
}

void Review::JudgeOneMore(Searcher& searcher, SearchLimits limits) {
  const size_t index = first_judged() - 2;
  const Move move = moves_[index];
  Position position(rules_);
  for (size_t i = 0; i < index; ++i) position.Play(moves_[i]);
  if (verdicts_.empty()) {
    const Position end = position.After(move);
    after_ = end.over() ? ResultOf(end) : searcher.Search(end, limits);
  }
  after_.line.resize(std::min(after_.line.size(), kLongestLine));

  const ScoredMove played = ScoreMove(move, after_);
  ScoredMove best = played;
  Analysis here = {.line = after_.line, .proof = played.proof, .score = played.score};
  here.line.insert(here.line.begin(), move);
  if (played.proof != Proof::kWin && position.CountMoves() > 1) {
    limits.except = move;
    const Analysis others = searcher.Search(position, limits);
    if (others.score > played.score || others.proof == Proof::kWin) {
      best = {others.best_move(), others.score, others.proof};
      here = others;
    }
    // Short of a win, whichever is not proven might be better than it seems.
    const bool both_proven = played.proof != Proof::kNone && others.proof != Proof::kNone;
    if (!both_proven && here.proof != Proof::kWin) here.proof = Proof::kNone;
  }

  const double loss = Rounded(best.score - played.score);
  const Judgement judgement = Judge(loss);
  verdicts_.push_back(
      {.played = played,
       .best = best,
       .judgement = judgement,
       .accuracy = Rounded(std::max(1 - loss / kBlunder, 0.0)),
       .punishment = judgement == Judgement::kGood ? std::vector<Move>() : after_.line});
  after_ = here;
}

}  // namespace tictactoe
