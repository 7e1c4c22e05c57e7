#include "src/search/alpha_beta.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "src/search/scores.h"

namespace tictactoe {
namespace {

// The numbers here were tuned by self-play.
constexpr int kDepthThatNeedsAMove = 6;  // From here, a node with no move to try first loses a ply.
constexpr int kGreatReduction = 4;       // One that is undone in two steps.

// How far a search of this depth is likely to move a score.
int Margin(int depth) { return 50 + 35 * depth; }

// Sixteen times the natural logarithm.
int ScaledLog(int number) {
  static const auto kLogs = [] {
    std::array<int, kMaxMoves + 2> logs{};
    for (size_t i = 1; i < logs.size(); ++i) logs[i] = static_cast<int>(16 * std::log(i));
    return logs;
  }();
  return kLogs[number];
}

// How much less deep to try the `rank`th move, which looks `gap` worse than the position. A gap
// means less when one side is far ahead.
int Reduction(int depth, int rank, int gap, int alpha) {
  constexpr int kPly = 256;
  const int gap_for_a_ply = 36 + std::min(std::abs(alpha), 1000) / 6;
  const int for_lateness = ScaledLog(depth) * ScaledLog(rank + 1) * 135 / 100;
  const int for_gap = std::max(gap, 0) * kPly / gap_for_a_ply;
  return (for_lateness + for_gap) / kPly;
}

// Whether a table's entry, with `score` counted from the root, spares a search.
bool Settles(const Table::Entry& entry, int score, int depth, int alpha, int beta) {
  const bool is_deep_enough = entry.depth >= depth;
  if (score >= beta) return (entry.bound & Table::kAtLeast) && (is_deep_enough || score >= kProven);
  return score <= alpha && (entry.bound & Table::kAtMost) && (is_deep_enough || score <= -kProven);
}

Table::Bound BoundOf(int score, int alpha, int beta) {
  if (score >= beta) return Table::kAtLeast;
  return score <= alpha ? Table::kAtMost : Table::kExactly;
}

}  // namespace

AlphaBeta::AlphaBeta(size_t table_bytes, size_t guess_bytes, Evaluator& evaluator, Meter& meter)
    : meter_(meter), table_(table_bytes), guesser_(guess_bytes, evaluator, meter) {}

void AlphaBeta::Forget() {
  table_.Clear();
  guesser_.Forget();
  history_ = {};
}

void AlphaBeta::Begin(const Position& root, const SearchLimits& limits) {
  path_[0] = KeyedPosition(root);
  table_.NextSearch();
  guesser_.NextSearch(limits.noise, limits.seed);
  except_ = limits.except;
  seed_ = limits.seed;
  root_guess_ = guesser_.Guess(root);
  line_.clear();
  win_.reset();
}

std::optional<int> AlphaBeta::Run(const Pass& pass) {
  exact_ = pass.mode == Mode::kExact;
  may_stop_ = pass.may_stop;
  stopped_ = false;
  const int score = Search(0, pass.depth, pass.alpha, pass.beta, root_guess_);
  return stopped_ ? std::nullopt : std::optional(score);
}

void AlphaBeta::Choose(Move move) {
  line_.assign(1, move);
  KeyedPosition node = path_[0];
  for (node.Play(move); !node.position().over(); node.Play(line_.back())) {
    const Table::Entry* entry = table_.Find(TableKey(node));
    if (entry == nullptr || node.position().Check(entry->move)) break;
    line_.push_back(entry->move);
  }
}

int AlphaBeta::Search(int ply, int depth, int alpha, int beta, int guess) {
  // Step 1. Keep within the limits.
  stopped_ = may_stop_ && meter_.Spent();
  if (stopped_) return 0;
  meter_.Count(1);

  const uint64_t key = TableKey(path_[ply]);
  Move first = ply == 0 && !line_.empty() ? line_.front() : Move{};
  if (ply > 0) {
    // Step 2. Nothing here can beat a quicker win found elsewhere.
    if (alpha >= kWin - ply - 1) return kWin - ply - 1;
    if (beta <= ply + 1 - kWin) return ply + 1 - kWin;

    // Step 3. The last move needs only guesses.
    if (depth == 1 && !exact_) return SearchLastMove(ply, beta);

    // Step 4. Use what an earlier search found. A guessed line of play is searched again.
    if (const Table::Entry* entry = table_.Find(key)) {
      const int score = FromRoot(entry->score, ply);
      const bool may_end = exact_ || beta - alpha == 1;
      if (may_end && Settles(*entry, score, depth, alpha, beta)) return score;
      first = entry->move;
    }
    if (first == Move{} && depth >= kDepthThatNeedsAMove && !exact_) --depth;
  }

  // Step 5. Try the moves, and remember the result.
  const auto [score, move] = SearchMoves(ply, depth, alpha, beta, guess, first);
  if (stopped_) return 0;
  if (ply > 0 || !except_)
    table_.Store(key, FromNode(score, ply), move, depth, BoundOf(score, alpha, beta));
  return score;
}

int AlphaBeta::SearchLastMove(int ply, int beta) {
  constexpr int kPromise = 600;  // For winning a board, and for not giving a free choice.
  const KeyedPosition& node = path_[ply];
  const Position& position = node.position();
  auto& history = history_[Index(position.turn())];

  // Guesses that are remembered cost nothing.
  int best = -kInfinite;
  std::array<RankedMove, kMaxMoves> unknown;
  int count = 0;
  for (const int board : Each(position.playable_boards())) {
    const auto [known, scores] = guesser_.Recall(node, board);
    for (const int cell : Each(known)) best = std::max(best, FromRoot(scores[cell], ply));
    if (best >= beta) return best;
    const Squares winning = Completions(position.marks(position.turn(), board));
    for (const int cell : Each(position.free(board) ^ known)) {
      const int promise = (winning >> cell & 1) + (position.open_boards() >> cell & 1);
      const auto rank = static_cast<int16_t>(history[board][cell] + kPromise * promise);
      unknown[count++] = {MoveAt(board, cell), rank};
    }
  }

  // The others are made one at a time, the likeliest to be good enough first.
  for (std::span rest = std::span(unknown).first(count); !rest.empty();) {
    const Move move = TakeBest(rest).move;
    best = std::max<int>(best, GuessMove(ply, move).rank);
    if (best < beta) continue;
    for (size_t tried = rest.size(); tried < static_cast<size_t>(count); ++tried) {
      const Move other = unknown[tried].move;
      int16_t& merit = history[other.board][other.cell];
      merit = static_cast<int16_t>(merit + (other == move ? 32 : -32) - merit / 32);
    }
    break;
  }
  return best;
}

AlphaBeta::RankedMove AlphaBeta::TakeBest(std::span<RankedMove>& moves) {
  // With its index below it, the greatest rank is found with no branch to mispredict.
  constexpr int kIndices = 128;
  int best = INT_MIN;
  for (int i = 0; i < std::ssize(moves); ++i) best = std::max(best, moves[i].rank * kIndices + i);
  const RankedMove taken = std::exchange(moves[best & (kIndices - 1)], moves.back());
  moves.back() = taken;
  moves = moves.first(moves.size() - 1);
  return taken;
}

AlphaBeta::RankedMove AlphaBeta::GuessMove(int ply, Move move) {
  const CellScores& guesses = guesser_.GuessMoves(path_[ply], move.board, Square(move.cell));
  return {move, static_cast<int16_t>(FromRoot(guesses[move.cell], ply))};
}

std::span<AlphaBeta::RankedMove> AlphaBeta::ListMoves(int ply, Move tried,
                                                      std::span<RankedMove> room) {
  const KeyedPosition& node = path_[ply];
  int count = 0;
  for (const int board : Each(node.position().playable_boards())) {
    Squares cells = node.position().free(board);
    if (board == tried.board) cells &= ~Square(tried.cell);
    if (ply == 0 && except_ && board == except_->board) cells &= ~Square(except_->cell);
    const CellScores& guesses = guesser_.GuessMoves(node, board, cells);
    for (const int cell : Each(cells)) {
      room[count++] = {MoveAt(board, cell), static_cast<int16_t>(FromRoot(guesses[cell], ply))};
    }
  }
  if (ply == 0) {
    // The seed picks among moves that are equally good.
    Random random(seed_ ^ node.Key(0));
    for (int i = 1; i < count; ++i) std::swap(room[i], room[random.Below(i + 1)]);
  }
  return room.first(count);
}

AlphaBeta::Best AlphaBeta::SearchMoves(int ply, int depth, int alpha, int beta, int guess,
                                       Move first) {
  const KeyedPosition& node = path_[ply];
  const bool has_first = !node.position().Check(first);
  const int count = node.position().CountMoves() - (ply == 0 && except_ ? 1 : 0);
  std::array<RankedMove, kMaxMoves> room;
  std::span<RankedMove> rest;
  Best best = {-kInfinite, first};
  for (int i = 0; i < count && alpha < beta; ++i) {
    // Step 1. Pick a move. If `first` is good enough, the others need no guesses.
    if (i == (has_first ? 1 : 0)) rest = ListMoves(ply, first, room);
    const RankedMove guessed = rest.empty() ? GuessMove(ply, first) : TakeBest(rest);
    const auto [move, move_guess] = guessed;

    // Step 2. Search it less deeply the worse it looks. If no depth is left, skip it and the rest.
    std::optional<int> reduction;
    if (i > 0) reduction = 0;
    if (!exact_ && best.score > -kProven) {
      reduction = Reduction(depth, i, std::min(guess, alpha) - move_guess, alpha);
      if (*reduction >= depth - 1 && move_guess <= alpha) {
        best.score = std::max<int>(best.score, move_guess);
        break;
      }
    }
    const int score = SearchMove(ply, depth, alpha, beta, guessed, reduction);
    if (stopped_) break;

    // Step 3. Correct the guess, unless the score is only a bound that allows it.
    const bool is_refuted = score > move_guess ? score > alpha : score < beta;
    if (is_refuted && !exact_) guesser_.Correct(node, move, move_guess, score, depth);

    // Step 4. Keep the best.
    best.score = std::max(best.score, score);
    if (score <= alpha) continue;
    alpha = score;
    best.move = move;
    if (ply == 0) {
      Choose(move);
      if (score >= kProven) win_ = score;
    }
  }
  return best;
}

int AlphaBeta::SearchMove(int ply, int depth, int alpha, int beta, RankedMove guessed,
                          std::optional<int> reduction) {
  const int guess = guessed.rank;
  if (IsProof(guess)) return guess;
  KeyedPosition& child = path_[ply + 1];
  child = path_[ply];
  child.Play(guessed.move);
  const int full = exact_ ? child.position().free_cells() : depth - 1;
  if (full == 0 || child.position().over()) return guess;
  table_.Prefetch(TableKey(child));
  guesser_.Prefetch(child);

  const auto search = [&](int child_depth, int upper) {
    if (child_depth <= 0) return guess;
    const bool may_prune = upper - alpha == 1 && !exact_ && !IsProof(alpha);
    if (may_prune && guess + Margin(child_depth) <= alpha) return (guess + alpha) / 2;
    return -Search(ply + 1, child_depth, -upper, -alpha, -guess);
  };
  if (!reduction) return search(full, beta);

  // A later move only has to show that it is no better, which a narrow, shallow search can.
  int score = search(full - *reduction, alpha + 1);
  if (score > alpha && *reduction >= kGreatReduction && !stopped_) {
    score = search(full - *reduction / 2, alpha + 1);
  }
  if (score > alpha && *reduction > 0 && !stopped_) score = search(full, alpha + 1);
  if (score <= alpha || score >= beta || stopped_) return score;
  return search(full, beta);
}

}  // namespace tictactoe
