// Iteratively deepened alpha-beta over the network's scores, which takes turns with the solver once
// a proof is within reach. The same routine, with reductions and pruning off, solves classic and
// finds the quickest win.
//
// A score beyond +-kProven is a proof in either mode, because it can only come from finished games:
// the network's scores are clamped, and no move is skipped while every move so far loses.
#include "tictactoe/engine/search.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include "calibration.h"
#include "lines.h"
#include "solver.h"
#include "table.h"
#include "tictactoe/engine/network.h"
#include "tictactoe/engine/random.h"

namespace tictactoe {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kWin = 30000;  // Less one for each move that it takes.
constexpr int kProven = kWin - 2 * kMaxMoves;
constexpr int kInfinite = kWin + 1;
constexpr int kMaxGuess = 4000;

// Tuned by self-play.
constexpr int kWindow = 40;     // How far from the last score the next is first looked for.
constexpr int kOrderDepth = 2;  // From this depth, the network orders the moves.

// About the nodes that a proof takes, short of which none is tried. Trying sooner costs play more
// than it gains, since the search is left shallow. Counting boards makes a proof harder.
uint64_t NodesBeforeProof(const Position& position) {
  uint64_t nodes = position.rules().tiebreak == Tiebreak::kNone ? 40 : 200;
  for (int cells = 0; cells < position.free_cells(); ++cells) nodes += nodes / 4;
  return nodes;
}

// How far a search of this depth is likely to move a score.
int Margin(int depth) { return 30 + 60 * depth; }

// How much less deep to try the `rank`th move, which looks `gap` worse than the position.
int Reduction(int depth, int rank, int gap) {
  static const auto kLogs = [] {
    std::array<int, kMaxMoves + 2> logs{};
    for (size_t i = 1; i < logs.size(); ++i) logs[i] = static_cast<int>(16 * std::log(i));
    return logs;
  }();
  return (kLogs[depth] * kLogs[rank + 1] * 115 / 100 + std::max(gap, 0) * 256 / 40) / 256;
}

// The marks in a closed board no longer matter, so they stay out of its key.
uint64_t BoardKey(const Position& position, int board) {
  const uint64_t state =
      position.open_boards() & Square(board)
          ? position.marks(Mark::kX, board) << 10 | position.marks(Mark::kO, board)
          : static_cast<int>(position.BoardOutcome(board)) << 20;
  return Scramble(state << 4 | board | uint64_t{1} << 40);
}

// The table counts a proof's moves from its own position; the search counts them from the root.
int Rebase(int score, int plies) {
  if (std::abs(score) < kProven) return score;
  return score > 0 ? score + plies : score - plies;
}

}  // namespace

class Searcher::Tree {
 public:
  Tree(size_t memory_bytes, const Network& network)
      : solver_(memory_bytes / 2, network), network_(network), table_(memory_bytes / 2) {}

  void Forget() {
    table_.Clear();
    solver_.Forget();
    history_ = {};
  }

  Analysis Search(const Position& position, const SearchLimits& limits) {
    Begin(position, limits);
    if (classic_) {
      Accept(Pass(Mode::kExact, position.free_cells(), -kInfinite, kInfinite));
    } else {
      Deepen();
      if (std::abs(score_) >= kProven) FindExactLength();
    }
    result_.nodes = nodes_;
    const bool shipped = &network_ == &Network::Trained();
    result_.score = ExpectedResult(shipped ? Calibrate(score_, position) : score_);
    if (std::abs(score_) >= kProven) {
      result_.proof = score_ > 0 ? Proof::kWin : Proof::kLoss;
      result_.score = score_ > 0 ? 1 : 0;
    } else if (drawn_) {
      result_.proof = Proof::kDraw;
    }
    return result_;
  }

 private:
  enum class Mode : uint8_t { kGuess, kExact };

  struct Node {
    Network::Sums sums;
    uint64_t boards_key;
    Position position;
    Move move;  // The one that led here.
    bool summed;
  };

  struct Candidate {
    Move move;
    int rank;   // The higher, the sooner it is tried.
    int guess;  // The static score after the move, for the mover, or kInfinite.
  };

  void Begin(const Position& position, const SearchLimits& limits) {
    limits_ = limits;
    deadline_ = limits.time ? Clock::now() + *limits.time : Clock::time_point::max();
    classic_ = position.rules().variant == Variant::kClassic;
    nodes_ = next_check_ = 0;
    node_limit_ = limits.nodes;
    score_ = 0;
    drawn_ = false;
    result_ = {};
    table_.NextSearch();
    solver_.NextSearch();
    Node& root = path_[0];
    root.position = position;
    root.boards_key = static_cast<uint64_t>(position.rules().tiebreak);
    for (int board = 0; board <= 9; ++board) root.boards_key ^= BoardKey(position, board);
    if (!classic_) network_.Start(position, root.sums);
  }

  void Deepen() {
    const uint64_t nodes_before_proof = NodesBeforeProof(path_[0].position);
    for (int depth = 1; depth <= std::clamp(limits_.depth, 1, kMaxMoves); ++depth) {
      const uint64_t nodes_before = nodes_;
      if (!Iterate(depth)) return;
      result_.depth = depth;
      if (std::abs(score_) >= kProven) return;
      if (nodes_ < nodes_before_proof) continue;
      if (Solve(2 * (nodes_ - nodes_before))) return;
    }
    if (limits_.depth >= kMaxMoves) Solve(limits_.nodes);
  }

  // Searches to `depth` in a window around the last score. False if a limit cut it short.
  bool Iterate(int depth) {
    int width = depth < 4 ? 2 * kInfinite : kWindow;
    int alpha = std::max(score_ - width, -kInfinite);
    int beta = std::min(score_ + width, kInfinite);
    while (true) {
      const int score = Pass(Mode::kGuess, depth, alpha, beta);
      if (stopped_) return false;
      if (score > alpha && score < beta) {
        Accept(score);
        return true;
      }
      width *= 2;
      if (score <= alpha) alpha = std::max(score - width, -kInfinite);
      if (score >= beta) beta = std::min(score + width, kInfinite);
    }
  }

  uint64_t NodesLeft() const { return limits_.nodes - std::min(nodes_, limits_.nodes); }

  bool MustStop() const {
    return limits_.stop.stop_requested() || (limits_.time && Clock::now() >= deadline_);
  }

  Solver::Verdict CanWin(const Position& position, Mark attacker, uint64_t nodes) {
    const Solver::Budget budget = {std::min(nodes, NodesLeft()), [this] { return MustStop(); }};
    const Solver::Verdict verdict = solver_.CanWin(position, attacker, budget);
    nodes_ += verdict.nodes;
    return verdict;
  }

  // Tries to settle win, draw or loss, with `nodes` for each side's attempt to win.
  bool Solve(uint64_t nodes) {
    const Position& position = path_[0].position;
    const Mark mover = position.turn();
    const Mark favourite = score_ > 0 ? mover : Opponent(mover);
    std::optional<Move> holds_the_draw;
    for (const Mark attacker : {favourite, Opponent(favourite)}) {
      const Solver::Verdict verdict = CanWin(position, attacker, nodes);
      if (!verdict.attacker_wins) return false;
      if (*verdict.attacker_wins) {
        if (verdict.move) ChooseAtRoot(*verdict.move);
        score_ = attacker == mover ? kProven : -kProven;
        return true;
      }
      if (attacker != mover) holds_the_draw = verdict.move;
    }

    // The network's choice sets the opponent more problems, so it stays if it is safe.
    if (holds_the_draw && holds_the_draw != result_.best_move()) {
      const Position after = position.After(result_.best_move());
      if (CanWin(after, Opponent(mover), nodes_).attacker_wins != false)
        ChooseAtRoot(*holds_the_draw);
    }
    score_ = 0;
    drawn_ = true;
    return true;
  }

  // With the result proved, looks for a while for the quickest win or the slowest loss.
  void FindExactLength() {
    constexpr uint64_t kNodes = 100'000;
    const int alpha = score_ > 0 ? score_ - 1 : -kInfinite;
    const int beta = score_ > 0 ? kInfinite : score_ + 1;
    node_limit_ = nodes_ + std::min(kNodes, NodesLeft());
    const int score = Pass(Mode::kExact, path_[0].position.free_cells(), alpha, beta);
    if (!stopped_) Accept(score);
  }

  int Pass(Mode mode, int depth, int alpha, int beta) {
    exact_ = mode == Mode::kExact;
    stopped_ = false;
    next_check_ = nodes_;
    return Negamax(0, depth, alpha, beta, kInfinite);
  }

  void Accept(int score) {
    score_ = score;
    drawn_ = exact_ && score == 0;
  }

  // Follows the table's best moves from the root's.
  void ChooseAtRoot(Move move) {
    result_.line.assign(1, move);
    Node node;
    for (Enter(path_[0], move, node); !node.position.over();) {
      const Table::Entry* entry = table_.Find(Key(node));
      if (entry == nullptr || node.position.Check(entry->move)) break;
      result_.line.push_back(entry->move);
      Enter(node, entry->move, node);
    }
  }

  bool OutOfBudget() {
    if (nodes_ < next_check_ || classic_ || result_.depth == 0) return stopped_;
    next_check_ = std::min(nodes_ + 512, node_limit_);
    stopped_ = nodes_ >= node_limit_ || MustStop();
    return stopped_;
  }

  // The two modes keep apart in the table, so that a guess never passes for a proof.
  uint64_t Key(const Node& node) const {
    const uint64_t state = node.position.required_board() * 4 + Index(node.position.turn()) * 2;
    return node.boards_key ^ (state + exact_) * 0x9e3779b97f4a7c15;
  }

  // `child` may be `parent` itself.
  static void Enter(const Node& parent, Move move, Node& child) {
    const uint64_t others = parent.boards_key ^ BoardKey(parent.position, move.board);
    child.position = parent.position;
    child.position.Play(move);
    child.boards_key = others ^ BoardKey(child.position, move.board);
    child.move = move;
    child.summed = false;
  }

  void Sum(int ply) {
    Node& node = path_[ply];
    if (ply == 0 || node.summed || classic_) return;
    const Node& parent = path_[ply - 1];
    network_.Advance(parent.position, parent.sums, node.position, node.move.board, node.sums);
    node.summed = true;
  }

  // The score with no search. It is exact if the game is over or one move from a line.
  int Guess(int ply) {
    ++nodes_;
    const Node& node = path_[ply];
    const Position& position = node.position;
    if (position.outcome() == Outcome::kDrawn) return 0;
    if (position.over())
      return position.outcome() == WonBy(position.turn()) ? kWin - ply : ply - kWin;
    if (CanWinByLine(position)) return kWin - ply - 1;
    if (classic_) return 0;
    Sum(ply);
    int score = network_.Evaluate(position, node.sums);
    if (limits_.noise > 0) {
      score += Random(Key(node) ^ limits_.seed).Below(2 * limits_.noise + 1) - limits_.noise;
    }
    return std::clamp(score, -kMaxGuess, kMaxGuess);
  }

  int16_t& History(Mark mover, Move move) { return history_[Index(mover)][move.board][move.cell]; }

  // Near the leaves, a look at every move would cost as much as the search that it orders.
  void Rank(int ply, int depth, Candidate& candidate) {
    const Node& node = path_[ply];
    if (depth < kOrderDepth && ply > 0) {
      const Position& position = node.position;
      const Move move = candidate.move;
      const bool wins_board =
          Completions(position.marks(position.turn(), move.board)) & Square(move.cell);
      const bool frees_opponent = !(position.open_boards() & Square(move.cell));
      candidate.rank = History(position.turn(), move) + 600 * (wins_board - frees_opponent);
      return;
    }
    Enter(node, candidate.move, path_[ply + 1]);
    candidate.guess = -Guess(ply + 1);
    candidate.rank = candidate.guess * 16;
    if (ply == 0) {
      candidate.rank += Random(limits_.seed ^ path_[1].boards_key).Below(16);
    }
  }

  // Fail-soft. `guess` is this node's static score if the parent has it already, or kInfinite.
  int Negamax(int ply, int depth, int alpha, int beta, int guess) {
    const Node& node = path_[ply];
    if (depth <= 0 || node.position.over()) return guess == kInfinite ? Guess(ply) : guess;
    if (OutOfBudget()) return 0;
    ++nodes_;
    if (ply > 0) {
      // Nothing here can beat a quicker win found elsewhere.
      if (alpha >= kWin - ply - 1) return kWin - ply - 1;
      if (beta <= ply + 1 - kWin) return ply + 1 - kWin;
    }

    const bool narrow = beta - alpha == 1 && ply > 0;
    const uint64_t key = Key(node);
    Move first = ply == 0 && !result_.line.empty() ? result_.best_move() : Move{};
    if (const Table::Entry* entry = ply > 0 ? table_.Find(key) : nullptr) {
      const int score = Rebase(entry->score, -ply);
      const Table::Bound needed = score >= beta ? Table::kAtLeast : Table::kAtMost;
      if ((score >= beta || score <= alpha) && (entry->bound & needed) && (narrow || exact_) &&
          (entry->depth >= depth || (score >= beta ? score >= kProven : score <= -kProven))) {
        return score;
      }
      first = entry->move;
    }

    if (guess == kInfinite) guess = Guess(ply);
    if (ply > 0 && guess >= kProven) return guess;
    if (narrow && !exact_ && std::abs(beta) < kProven && guess - Margin(depth) >= beta) {
      return (guess + beta) / 2;
    }

    Sum(ply);
    const auto [score, move] = SearchMoves(ply, depth, alpha, beta, guess, first);
    if (stopped_) return 0;
    const Table::Bound bound = score >= beta    ? Table::kAtLeast
                               : score <= alpha ? Table::kAtMost
                                                : Table::kExactly;
    table_.Store(key, Rebase(score, ply), move, depth, bound);
    return score;
  }

  // The best score and its move. `first` goes first, and often spares the cost of ranking the rest.
  std::pair<int, Move> SearchMoves(int ply, int depth, int alpha, int beta, int guess, Move first) {
    const Position& position = path_[ply].position;
    std::array<Candidate, kMaxMoves> candidates;
    int count = 0;
    for (const Move move : position.LegalMoves()) {
      candidates[count] = {move, 0, kInfinite};
      if (move == first) std::swap(candidates[0], candidates[count]);
      ++count;
    }
    const int first_to_rank = candidates[0].move == first ? 1 : 0;

    int best = -kInfinite;
    Move best_move = first;
    for (int i = 0; i < count && alpha < beta; ++i) {
      if (i == first_to_rank) {
        for (int k = i; k < count; ++k) Rank(ply, depth, candidates[k]);
      }
      if (i >= first_to_rank) {
        const auto rest = std::span(candidates).subspan(i, count - i);
        std::swap(rest.front(), *std::ranges::max_element(rest, {}, &Candidate::rank));
      }
      const Candidate& candidate = candidates[i];
      const bool may_reduce = !exact_ && best > -kProven && candidate.guess != kInfinite;
      const int reduction =
          may_reduce ? Reduction(depth, i, std::min(guess, alpha) - candidate.guess) : 0;
      const int score = SearchMove(ply, depth, alpha, beta, candidate, i == 0, reduction);
      if (stopped_) break;
      best = std::max(best, score);
      if (score <= alpha) continue;
      alpha = score;
      best_move = candidate.move;
      if (ply == 0) {
        ChooseAtRoot(best_move);
        if (score >= kProven) Accept(score);
      }
      if (score >= beta && depth < kOrderDepth)
        Reward(position.turn(), std::span(candidates).first(i + 1));
    }
    return {best, best_move};
  }

  // Later moves only have to show that they are no better, which a narrow, shallow search can.
  int SearchMove(int ply, int depth, int alpha, int beta, const Candidate& candidate, bool is_first,
                 int reduction) {
    const int guess = candidate.guess == kInfinite ? kInfinite : -candidate.guess;
    if (reduction >= depth - 1 && guess != kInfinite && !exact_ && -guess <= alpha && !is_first)
      return -guess;
    Node& child = path_[ply + 1];
    Enter(path_[ply], candidate.move, child);
    if (depth > 1) table_.Prefetch(Key(child));
    const int full = exact_ ? child.position.free_cells() : depth - 1;
    if (!is_first && full > 0) {
      int score = -Negamax(ply + 1, std::max(full - reduction, 0), -alpha - 1, -alpha, guess);
      if (score > alpha && reduction > 0)
        score = -Negamax(ply + 1, full, -alpha - 1, -alpha, guess);
      if (score <= alpha || score >= beta) return score;
    }
    return -Negamax(ply + 1, full, -beta, -alpha, guess);
  }

  // The last of `tried` refuted the position, and the others failed to.
  void Reward(Mark mover, std::span<const Candidate> tried) {
    for (const Candidate& candidate : tried) {
      int16_t& history = History(mover, candidate.move);
      history =
          static_cast<int16_t>(history + (&candidate == &tried.back() ? 32 : -32) - history / 32);
    }
  }

  Solver solver_;
  std::array<Node, kMaxMoves + 1> path_;
  const Network& network_;
  Table table_;
  std::array<std::array<std::array<int16_t, 10>, 10>, 2> history_{};

  SearchLimits limits_;
  Clock::time_point deadline_;
  uint64_t nodes_ = 0;
  uint64_t node_limit_ = 0;
  uint64_t next_check_ = 0;
  bool classic_ = false;
  bool exact_ = false;
  bool stopped_ = false;

  Analysis result_;
  int score_ = 0;
  bool drawn_ = false;
};

Searcher::Searcher(size_t memory_bytes) : Searcher(memory_bytes, Network::Trained()) {}
Searcher::Searcher(size_t memory_bytes, const Network& network)
    : tree_(std::make_unique<Tree>(memory_bytes, network)) {}
Searcher::~Searcher() = default;

Analysis Searcher::Search(const Position& position, const SearchLimits& limits) {
  assert(!position.over());
  return tree_->Search(position, limits);
}

void Searcher::Forget() { tree_->Forget(); }

}  // namespace tictactoe
