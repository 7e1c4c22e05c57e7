#include "src/search/deepening.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "src/search/scores.h"

namespace tictactoe {
namespace {

// How far from the last score the next is first looked for.
constexpr int kWindow = 35;

// About the nodes that a proof takes, short of which none is tried. Trying sooner costs play more
// than it gains, since the search is left shallow. Counting boards makes a proof harder.
uint64_t NodesBeforeProof(const Position& position) {
  uint64_t nodes = position.rules().tiebreak == Tiebreak::kNone ? 40 : 200;
  for (int cells = 0; cells < position.free_cells(); ++cells) nodes += nodes / 4;
  return nodes;
}

// The solver's nodes in a turn, for each of alpha-beta's. With no tiebreak most endings are drawn,
// and a deeper guess adds little.
uint64_t SolversShare(const Position& position) {
  return position.rules().tiebreak == Tiebreak::kNone ? 5 : 2;
}

}  // namespace

// Each table rounds its share down to a power of two.
Deepening::Deepening(size_t memory_bytes, Evaluator& evaluator)
    : alpha_beta_(memory_bytes / 8, memory_bytes / 4, evaluator, meter_),
      solver_(memory_bytes / 2, evaluator) {}

void Deepening::Forget() {
  alpha_beta_.Forget();
  solver_.Forget();
}

Analysis Deepening::Search(const Position& position, const SearchLimits& limits, ScoreCurve curve) {
  root_ = position;
  except_ = limits.except;
  depth_ = 0;
  score_ = 0;
  drawn_ = false;
  meter_ = Meter(limits);
  alpha_beta_.Begin(position, limits);
  solver_.NextSearch();

  if (position.rules().variant == Variant::kClassic) {
    SolveClassic();
  } else {
    Deepen(limits.depth);
    if (IsProof(score_)) FindExactLength();
  }

  Analysis analysis = {.line = alpha_beta_.line(), .depth = depth_, .nodes = meter_.nodes()};
  if (IsProof(score_)) {
    analysis.proof = score_ > 0 ? Proof::kWin : Proof::kLoss;
    analysis.score = score_ > 0 ? 1 : 0;
  } else if (drawn_) {
    analysis.proof = Proof::kDraw;
  } else {
    analysis.score = curve.ResultOf(score_);
  }
  return analysis;
}

void Deepening::SolveClassic() {
  score_ = *alpha_beta_.Run({.mode = AlphaBeta::Mode::kExact,
                             .depth = root_.free_cells(),
                             .alpha = -kInfinite,
                             .beta = kInfinite,
                             .may_stop = false});
  drawn_ = score_ == 0;
}

void Deepening::Deepen(int max_depth) {
  const uint64_t nodes_before_proof = NodesBeforeProof(root_);
  for (int depth = 1; depth <= std::clamp(max_depth, 1, kMaxMoves); ++depth) {
    const uint64_t nodes_before = meter_.nodes();
    if (!Iterate(depth)) {
      score_ = alpha_beta_.win().value_or(score_);
      return;
    }
    depth_ = depth;
    if (IsProof(score_)) return;
    if (meter_.nodes() < nodes_before_proof) continue;
    if (Solve(SolversShare(root_) * (meter_.nodes() - nodes_before))) return;
  }
  if (max_depth >= kMaxMoves) Solve(meter_.nodes_left());
}

bool Deepening::Iterate(int depth) {
  int width = depth < 4 ? 2 * kInfinite : kWindow;
  AlphaBeta::Pass pass = {.mode = AlphaBeta::Mode::kGuess,
                          .depth = depth,
                          .alpha = std::max(score_ - width, -kInfinite),
                          .beta = std::min(score_ + width, kInfinite),
                          .may_stop = depth > 1};
  while (const std::optional<int> score = alpha_beta_.Run(pass)) {
    if (*score > pass.alpha && *score < pass.beta) {
      score_ = *score;
      return true;
    }
    width *= 2;
    if (*score <= pass.alpha) pass.alpha = std::max(*score - width, -kInfinite);
    if (*score >= pass.beta) pass.beta = std::min(*score + width, kInfinite);
  }
  return false;
}

Solver::Verdict Deepening::CanWin(const Position& position, Mark attacker, uint64_t nodes) {
  const Solver::Budget budget = {std::min(nodes, meter_.nodes_left()),
                                 [this] { return meter_.MustStop(); }};
  const Solver::Verdict verdict =
      solver_.CanWin(position, attacker, budget, position == root_ ? except_ : std::nullopt);
  meter_.Count(verdict.nodes);
  return verdict;
}

bool Deepening::Solve(uint64_t nodes) {
  const Mark mover = root_.turn();
  const Mark favourite = score_ > 0 ? mover : Opponent(mover);
  std::optional<Move> holds_the_draw;
  for (const Mark attacker : {favourite, Opponent(favourite)}) {
    const Solver::Verdict verdict = CanWin(root_, attacker, nodes);
    if (!verdict.attacker_wins) return false;
    if (*verdict.attacker_wins) {
      if (verdict.move) alpha_beta_.Choose(*verdict.move);
      score_ = attacker == mover ? kProven : -kProven;
      return true;
    }
    if (attacker != mover) holds_the_draw = verdict.move;
  }

  // The network's choice sets the opponent more problems, so it stays if it is safe.
  const Move chosen = alpha_beta_.line().front();
  if (holds_the_draw && holds_the_draw != chosen) {
    const Solver::Verdict verdict = CanWin(root_.After(chosen), Opponent(mover), meter_.nodes());
    if (verdict.attacker_wins != false) alpha_beta_.Choose(*holds_the_draw);
  }
  score_ = 0;
  drawn_ = true;
  return true;
}

void Deepening::FindExactLength() {
  constexpr uint64_t kNodes = 100'000;
  meter_.AllowAtMost(kNodes);
  const std::optional<int> score = alpha_beta_.Run({.mode = AlphaBeta::Mode::kExact,
                                                    .depth = root_.free_cells(),
                                                    .alpha = score_ > 0 ? score_ - 1 : -kInfinite,
                                                    .beta = score_ > 0 ? kInfinite : score_ + 1,
                                                    .may_stop = true});
  score_ = score.value_or(score_);
}

}  // namespace tictactoe
