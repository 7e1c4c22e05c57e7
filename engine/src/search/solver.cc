#include "src/search/solver.h"

#include <algorithm>
#include <climits>
#include <memory>
#include <utility>

#include "src/rules/lines.h"
#include "tictactoe/engine/random.h"

namespace tictactoe {
namespace {

// Tuned on positions from self-play.
constexpr int kEndingCells = 16;         // From here, alpha-beta takes over.
constexpr int kCellsWorthKeeping = 5;    // A smaller ending is quicker to solve than to look up.
constexpr int kBurdenOfWinning = 200;    // A win is harder to force than the score suggests,
constexpr int kBurdenOfADeadBoard = 50;  // and more so for each board on none of its live lines.

constexpr int kScoreSteps = 64;  // On each side of level.
constexpr int kScoreStep = 32;
constexpr float kGreatestEstimate = 1e6;

// The powers of `ratio`, of which number `one_at` is 1.
template <size_t kSize>
constexpr std::array<float, kSize> Powers(double ratio, size_t one_at) {
  double power = 1;
  for (size_t i = 0; i < one_at; ++i) power /= ratio;
  std::array<float, kSize> powers{};
  for (float& one : powers) {
    one = static_cast<float>(power);
    power *= ratio;
  }
  return powers;
}

constexpr auto kCostByScore = Powers<2 * kScoreSteps + 1>(1.07, kScoreSteps);
constexpr auto kCostByCells = Powers<kMaxMoves + 1>(1.14, 0);

// A mark that is on no line which its owner can still make is as good as anybody's. So boards that
// differ only in such marks share a key, and a closed board has none.
uint64_t OpenBoardKey(const Position& position, int board) {
  if (!(position.open_boards() & Square(board))) return 0;
  const Squares free = position.free(board);
  uint64_t state = free;
  for (const Mark mark : kMarks) {
    const Squares own = position.marks(mark, board);
    state = state << 10 | (own & OnLines(own | free));
  }
  return Scramble(state << 4 | board);
}

bool BoardsCount(const Position& position) {
  return position.rules().tiebreak == Tiebreak::kMostBoards;
}

}  // namespace

void Solver::Forget() {
  table_.Clear();
  history_ = {};
}

Solver::Verdict Solver::CanWin(const Position& position, Mark attacker, const Budget& budget) {
  attacker_ = attacker;
  budget_ = &budget;
  nodes_ = 0;
  next_check_ = 0;
  stopped_ = false;
  root_move_.reset();
  Node root = {position};
  for (const int board : Each(kAllSquares)) {
    root.boards_key ^= OpenBoardKey(position, board);
    NoteBoard(root, board);
  }

  const Goal goal = GoalOf(root);
  Costs costs = Costs::Settled(goal == Goal::kReached);
  if (goal == Goal::kOpen) costs = Prove(root, 0, {Costs::kEndless, Costs::kEndless});
  if (!costs.settled()) return {.nodes = nodes_};
  return {(costs.prove == 0) == (position.turn() == attacker), root_move_, nodes_};
}

void Solver::NoteBoard(Node& node, int board) {
  const Position& position = node.position;
  const bool open = position.open_boards() & Square(board);
  for (const Mark mark : kMarks) {
    const bool winnable = open && HasLine(position.marks(mark, board) | position.free(board));
    Squares& boards = node.within_reach[Index(mark)];
    boards = (boards & ~Square(board)) | (winnable ? Square(board) : 0) | position.boards_won(mark);
  }
}

Solver::Node Solver::After(const Node& node, Move move) {
  Node next = node;
  next.position.Play(move);
  next.boards_key ^=
      OpenBoardKey(node.position, move.board) ^ OpenBoardKey(next.position, move.board);
  NoteBoard(next, move.board);
  return next;
}

// A won board matters only on a line that its winner can still make, and in the tiebreak's count.
uint64_t Solver::KeyOf(const Node& node) const {
  const Position& position = node.position;
  const int lead = Count(position.boards_won(Mark::kX)) - Count(position.boards_won(Mark::kO));
  uint64_t state = 1 << 5 | (BoardsCount(position) ? 10 + lead : 0);
  for (const Mark mark : kMarks) {
    state = state << 10 | (position.boards_won(mark) & OnLines(node.within_reach[Index(mark)]));
  }
  state = state << 4 | position.required_board();
  state = state << 2 | Index(position.turn()) << 1 | Index(attacker_);
  return node.boards_key ^ Scramble(state << 16);
}

Solver::Goal Solver::GoalOf(const Node& node) const {
  const Position& position = node.position;
  const auto as_goal = [&](bool attacker_wins) {
    return attacker_wins == (position.turn() == attacker_) ? Goal::kReached : Goal::kMissed;
  };
  if (position.over()) return as_goal(position.outcome() == WonBy(attacker_));
  const Squares reach = node.within_reach[Index(attacker_)];
  const bool can_outnumber =
      BoardsCount(position) && Count(reach) > Count(position.boards_won(Opponent(attacker_)));
  if (!HasLine(reach) && !can_outnumber) return as_goal(false);
  return CanWinByLine(position) ? Goal::kReached : Goal::kOpen;
}

int Solver::LiveBoards(const Node& node) const {
  const Squares reach = node.within_reach[Index(attacker_)];
  return Count(BoardsCount(node.position) ? reach : OnLines(reach));
}

bool Solver::OutOfBudget() {
  if (nodes_ < next_check_ || stopped_) return stopped_;
  next_check_ = std::min(nodes_ + 512, budget_->nodes);
  stopped_ = nodes_ >= budget_->nodes || budget_->must_stop();
  return stopped_;
}

Costs Solver::Prove(const Node& node, int ply, Costs limits) {
  const uint64_t nodes_before = nodes_;
  std::array<Child, kMaxMoves> room;
  const std::optional<int> count = Expand(node, ply, room);
  const std::span children = std::span(room).first(count.value_or(0));

  Costs costs = Costs::Settled(true);
  while (count) {
    // One move that the opponent cannot answer is enough, but a refutation must answer them all.
    Child* easiest = nullptr;
    uint64_t runner_up = Costs::kEndless;
    uint64_t all = 0;
    for (Child& child : children) {
      all += child.costs.prove;
      if (easiest == nullptr || child.costs.refute < easiest->costs.refute) {
        if (easiest != nullptr) runner_up = easiest->costs.refute;
        easiest = &child;
      } else {
        runner_up = std::min<uint64_t>(runner_up, child.costs.refute);
      }
    }
    if (all == 0) {
      costs = Costs::Settled(false);
      break;
    }
    costs = {easiest->costs.refute,
             static_cast<uint32_t>(std::min<uint64_t>(all, Costs::kEndless - 1))};
    if (costs.prove == 0 && ply == 0) root_move_ = easiest->move;
    if (costs.prove == 0) costs = Costs::Settled(true);
    if (costs.prove >= limits.prove || costs.refute >= limits.refute || OutOfBudget()) break;

    if (easiest->node.position.free_cells() <= kEndingCells) {
      const bool reached = SolveEnding(easiest->node);
      if (!stopped_) easiest->costs = Costs::Settled(reached);
      continue;
    }
    // It goes on until it is well behind the runner-up, so that the two do not keep changing
    // places.
    const Costs child_limits = {
        std::min(limits.refute - costs.refute + easiest->costs.prove, Costs::kEndless),
        static_cast<uint32_t>(std::min<uint64_t>(limits.prove, runner_up * 3 / 2 + 1))};
    easiest->costs = Prove(easiest->node, ply + 1, child_limits);
  }
  table_.Store(KeyOf(node), costs, nodes_ - nodes_before);
  return costs;
}

std::optional<int> Solver::Expand(const Node& node, int ply, std::span<Child> children) {
  nodes_ += 2;
  const auto settled_by = [&](Move move) {
    if (ply == 0) root_move_ = move;
    return std::nullopt;
  };
  int count = 0;
  for (const Move move : node.position.LegalMoves()) {
    Child& child = children[count];
    std::construct_at(&child.node, After(node, move));
    const Goal goal = GoalOf(child.node);
    if (goal == Goal::kMissed) return settled_by(move);
    if (goal == Goal::kReached) continue;
    child.move = move;
    child.key = KeyOf(child.node);
    table_.Prefetch(child.key);
    ++count;
  }

  constexpr Costs kUnknown = {0, 0};
  for (Child& child : children.first(count)) {
    const std::optional<Costs> known = table_.Find(child.key);
    if (known && known->refute == 0) return settled_by(child.move);
    child.costs = known.value_or(kUnknown);
  }
  EstimateNew(node, children.first(count));
  return count;
}

void Solver::EstimateNew(const Node& parent, std::span<Child> children) {
  std::array<Squares, 10> new_cells = {};
  for (const Child& child : children) {
    if (child.costs.refute == 0) new_cells[child.move.board] |= Square(child.move.cell);
  }
  CellScores scores;
  for (Child& child : children) {
    if (child.costs.refute != 0) continue;
    // Children come board by board, and a board's are scored together at the first of them.
    if (const Squares cells = std::exchange(new_cells[child.move.board], 0)) {
      evaluator_.ScoreMoves(parent.position, child.move.board, cells, scores);
    }
    nodes_ += 2;
    child.costs = Estimate(child.node, -scores[child.move.cell]);
  }
}

Costs Solver::Estimate(const Node& node, int score) const {
  const Position& position = node.position;
  const int burden = kBurdenOfWinning + kBurdenOfADeadBoard * (7 - LiveBoards(node));
  score += position.turn() == attacker_ ? -burden : burden;
  const int steps = std::clamp(score / kScoreStep, -kScoreSteps, kScoreSteps);
  const auto cost = [&](float factor) {
    const float estimate = factor * kCostByCells[position.free_cells()];
    return 1 + static_cast<uint32_t>(std::min(estimate, kGreatestEstimate));
  };
  return {cost(kCostByScore[kScoreSteps - steps]),
          cost(kCostByScore[kScoreSteps + steps] * static_cast<float>(position.CountMoves()))};
}

// Moves that leave few replies, win a board, or help the mover's side of the count of live boards.
int Solver::RankInEnding(const Node& node, const Node& child, Move move) {
  const Mark mover = node.position.turn();
  const bool wins_board = child.position.boards_won(mover) != node.position.boards_won(mover);
  const int boards_killed = LiveBoards(node) - LiveBoards(child);
  return History(mover, move) - 40 * child.position.CountMoves() + (wins_board ? 150 : 0) +
         (mover == attacker_ ? -60 : 60) * boards_killed;
}

bool Solver::SolveEnding(const Node& node) {
  const uint64_t nodes_before = nodes_++;
  const bool worth_keeping = node.position.free_cells() >= kCellsWorthKeeping;
  const uint64_t key = worth_keeping ? KeyOf(node) : 0;
  if (worth_keeping) {
    const std::optional<Costs> known = table_.Find(key);
    if (known && known->settled()) return known->prove == 0;
  }

  std::array<Child, kEndingCells> children;
  std::array<int, kEndingCells> ranks;
  int count = 0;
  for (const Move move : node.position.LegalMoves()) {
    Child& child = children[count];
    std::construct_at(&child.node, After(node, move));
    const Goal goal = GoalOf(child.node);
    if (goal == Goal::kMissed) return true;
    if (goal == Goal::kReached) continue;
    child.move = move;
    ranks[count++] = RankInEnding(node, child.node, move);
  }

  bool reached = false;
  for (int tried = 0; tried < count && !reached && !OutOfBudget(); ++tried) {
    const auto best = std::max_element(ranks.begin(), ranks.begin() + count);
    *best = INT_MIN;
    const Child& child = children[best - ranks.begin()];
    reached = !SolveEnding(child.node);
    int16_t& history = History(node.position.turn(), child.move);
    history = static_cast<int16_t>(history + (reached ? 8 : -8) - history / 32);
  }
  if (worth_keeping && !stopped_) table_.Store(key, Costs::Settled(reached), nodes_ - nodes_before);
  return reached;
}

}  // namespace tictactoe
