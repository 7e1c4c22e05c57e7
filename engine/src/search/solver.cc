#include "src/search/solver.h"

#include <algorithm>
#include <climits>
#include <memory>
#include <utility>

#include "src/rules/lines.h"
#include "tictactoe/engine/random.h"

namespace tictactoe {
namespace {

// The numbers here were tuned on positions from self-play.
constexpr int kEndingCells = 18;       // From here, alpha-beta takes over.
constexpr int kCellsWorthKeeping = 7;  // A smaller ending is quicker to solve than to look up.

// Costs are estimated as logarithms, in which 16 is a factor of e. A table gives the same cost on
// every processor.
constexpr auto kCostByLogarithm = [] {
  std::array<uint32_t, 200> costs{};
  double power = 1;
  for (uint32_t& cost : costs) {
    cost = static_cast<uint32_t>(power);
    power *= 1.0645;
  }
  return costs;
}();

uint32_t CostOf(int logarithm) {
  return kCostByLogarithm[std::clamp<int>(logarithm, 0, kCostByLogarithm.size() - 1)];
}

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

// Those within the attacker's `reach` that can still help it to win.
int LiveBoards(const Position& position, Squares reach) {
  return Count(BoardsCount(position) ? reach : OnLines(reach));
}

}  // namespace

void Solver::Forget() {
  table_.Clear();
  history_ = {};
}

Solver::Verdict Solver::CanWin(const Position& position, Mark attacker, const Budget& budget,
                               std::optional<Move> except) {
  except_ = except;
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
  if (goal == Goal::kOpen || except) costs = Prove(root, 0, {Costs::kEndless, Costs::kEndless});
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
        static_cast<uint32_t>(std::min<uint64_t>(limits.prove, runner_up * 4 / 3 + 1))};
    easiest->costs = Prove(easiest->node, ply + 1, child_limits);
  }
  if (ply > 0 || !except_) table_.Store(KeyOf(node), costs, nodes_ - nodes_before);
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
    if (ply == 0 && move == except_) continue;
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
  const Aim aim = parent.position.turn() == attacker_ ? Aim::kToWin : Aim::kNotToLose;
  CellScores scores;
  for (Child& child : children) {
    if (child.costs.refute != 0) continue;
    // Children come board by board, and a board's are scored together at the first of them.
    if (const Squares cells = std::exchange(new_cells[child.move.board], 0)) {
      evaluator_.ScoreMoves(parent.position, aim, child.move.board, cells, scores);
    }
    nodes_ += 2;
    child.costs = Estimate(child.node, -scores[child.move.cell]);
  }
}

Costs Solver::Estimate(const Node& node, int score) const {
  const Position& position = node.position;
  const int size = 3 * position.free_cells() + 4 * Count(position.open_boards()) - 8;
  // A win is harder to force for each board that is on none of the attacker's live lines.
  const int scope = 2 * LiveBoards(position, node.within_reach[Index(attacker_)]) - 4;
  const int ease =
      std::clamp(score, -2048, 2048) / 44 + (position.turn() == attacker_ ? scope : -scope);
  return {CostOf(size - ease), CostOf(size + ease) * position.CountMoves()};
}

// Moves that leave few replies, win a board, or help the mover's side of the count of live boards.
// Most are never tried, so this does not make the move.
int Solver::RankInEnding(const Node& node, Move move) {
  const Position& position = node.position;
  const Mark mover = position.turn();
  const Squares left = position.free(move.board) ^ Square(move.cell);
  const bool wins_board = HasLine(position.marks(mover, move.board) | Square(move.cell));
  const bool closes = wins_board || left == 0;

  int replies = move.cell == move.board ? Count(left) : Count(position.free(move.cell));
  if (!(position.open_boards() & Square(move.cell)) || (closes && move.cell == move.board)) {
    replies = position.free_cells() - 1 - (closes ? Count(left) : 0);
  }
  int rank = History(mover, move) - 40 * replies + (wins_board ? 150 : 0);
  if (mover != attacker_ && (closes || !HasLine(position.marks(attacker_, move.board) | left))) {
    const Squares reach = node.within_reach[Index(attacker_)];
    const int live = LiveBoards(position, reach & ~Square(move.board));
    rank += live == 0 ? 10'000 : 60 * (LiveBoards(position, reach) - live);
  }
  return rank;
}

bool Solver::SolveEnding(const Node& node) {
  const uint64_t nodes_before = nodes_++;
  const bool worth_keeping = node.position.free_cells() >= kCellsWorthKeeping;
  const uint64_t key = worth_keeping ? KeyOf(node) : 0;
  if (worth_keeping) {
    const std::optional<Costs> known = table_.Find(key);
    if (known && known->settled()) return known->prove == 0;
  }

  const MoveList moves = node.position.LegalMoves();
  std::array<int, kEndingCells> ranks;
  for (int i = 0; i < moves.size(); ++i) ranks[i] = RankInEnding(node, moves[i]);

  bool reached = false;
  for (int tried = 0; tried < moves.size() && !reached && !OutOfBudget(); ++tried) {
    const auto best = std::max_element(ranks.begin(), ranks.begin() + moves.size());
    *best = INT_MIN;
    const Move move = moves[static_cast<int>(best - ranks.begin())];
    const Node child = After(node, move);
    const Goal goal = GoalOf(child);
    reached = goal == Goal::kOpen ? !SolveEnding(child) : goal == Goal::kMissed;
    int16_t& history = History(node.position.turn(), move);
    history = static_cast<int16_t>(history + (reached ? 8 : -8) - history / 32);
  }
  if (worth_keeping && !stopped_) table_.Store(key, Costs::Settled(reached), nodes_ - nodes_before);
  return reached;
}

}  // namespace tictactoe
