// Proves whether one side can force a win in Ultimate. A draw is two such refutations.
//
// It is a depth-first proof-number search, which works first on whatever part of the proof looks
// cheapest. The network estimates those costs, and so decides only the order of the work. Near the
// end of a game, plain alpha-beta is quicker.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "src/network/evaluator.h"
#include "src/search/proof_table.h"

namespace tictactoe {

class Solver {
 public:
  struct Budget {
    uint64_t nodes;
    std::function<bool()> must_stop;  // Asked every few hundred nodes.
  };

  struct Verdict {
    std::optional<bool> attacker_wins;  // Nothing if the budget ran out.
    std::optional<Move>
        move;  // One by which the side to move gets its way, if that needed a search.
    uint64_t nodes = 0;
  };

  Solver(size_t memory_bytes, Evaluator& evaluator) : evaluator_(evaluator), table_(memory_bytes) {}

  // A second call goes on from what the first one learned. `except` is as in SearchLimits.
  Verdict CanWin(const Position& position, Mark attacker, const Budget& budget,
                 std::optional<Move> except);
  void NextSearch() { table_.NextSearch(); }
  void Forget();

 private:
  // The attacker's goal is to win, and the defender's is not to lose.
  enum class Goal : uint8_t { kOpen, kReached, kMissed };

  struct Node {
    Position position;
    uint64_t boards_key = 0;
    std::array<Squares, 2> within_reach = {};  // The boards that each side has won, or still can.
  };

  // Most of an array of these is never used, so making one sets nothing.
  struct Child {
    Child() {}  // NOLINT(modernize-use-equals-default): the union has no default.

    union {
      Node node;
    };
    uint64_t key;
    Costs costs;
    Move move;
  };

  static void NoteBoard(Node& node, int board);
  static Node After(const Node& node, Move move);
  uint64_t KeyOf(const Node& node) const;
  // For the side to move, with no search.
  Goal GoalOf(const Node& node) const;
  bool OutOfBudget();

  // Works until either cost reaches its limit.
  Costs Prove(const Node& node, int ply, Costs limits);
  // Returns how many there are, or nothing if one of them settles the node in its mover's favour.
  std::optional<int> Expand(const Node& node, int ply, std::span<Child> children);
  // Gives costs to those of `children` that have none.
  void EstimateNew(const Node& parent, std::span<Child> children);
  // `score` is the evaluator's, for the goal of the side to move in `node`.
  Costs Estimate(const Node& node, int score) const;

  // Whether the side to move reaches its goal. It means nothing once the budget has run out.
  bool SolveEnding(const Node& node);
  int RankInEnding(const Node& node, Move move);
  int16_t& History(Mark mover, Move move) { return history_[Index(mover)][move.board][move.cell]; }

  Evaluator& evaluator_;
  ProofTable table_;
  std::array<std::array<std::array<int16_t, 10>, 10>, 2> history_{};

  Mark attacker_ = Mark::kX;
  std::optional<Move> except_;
  const Budget* budget_ = nullptr;
  uint64_t nodes_ = 0;
  uint64_t next_check_ = 0;
  bool stopped_ = false;
  std::optional<Move> root_move_;
};

}  // namespace tictactoe
