#include "tictactoe/engine/review.h"

#include <algorithm>
#include <cmath>
#include <tuple>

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

Judgement Judge(const ScoredMove& played, const ScoredMove& best) {
  const double loss = best.score - played.score;
  if (loss >= kBlunder) return Judgement::kBlunder;  // As is any proven result thrown away.
  if (loss >= kMistake) return Judgement::kMistake;
  return loss >= kInaccuracy ? Judgement::kInaccuracy : Judgement::kGood;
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

ScoredMove ScoreMove(Move move, const Analysis& after) {
  constexpr double kSteps = 10'000;  // As the search rounds its own.
  return {move, std::round(kSteps * (1 - after.score)) / kSteps, Reversed(after.proof)};
}

ScoredMove ScoreLastMove(Move move, const Position& after) {
  if (after.outcome() == Outcome::kDrawn) return {move, 0.5, Proof::kDraw};
  if (after.outcome() == WonBy(after.turn())) return {move, 0, Proof::kLoss};
  return {move, 1, Proof::kWin};
}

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
    if (after.over()) {
      options.push_back({ScoreLastMove(move, after), {}});
      continue;
    }
    const Analysis reply = searcher.Search(after, share);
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

ReviewedMove ReviewMove(const Analysis& before, const ScoredMove& played) {
  const ScoredMove best = {before.best_move(), before.score, before.proof};
  const bool same_move = played.move == best.move;
  // A proof holds against any estimate. Otherwise the later search has seen further.
  if (best.proof != Proof::kNone && (same_move || played.score > best.score)) {
    const bool is_as_good = same_move || best.proof == Proof::kLoss;
    return {
        {played.move, best.score, is_as_good ? best.proof : Proof::kNone}, best, Judgement::kGood};
  }
  if (same_move || played.score > best.score) return {played, played, Judgement::kGood};
  return {played, best, Judge(played, best)};
}

}  // namespace tictactoe
