// Whether one side can force a win, straight from the rules. It shares nothing with the engine's
// search, so that it can check it: it tries every move, and stops only at the end of a game.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "tictactoe/engine/position.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::training {

class PlainSolver {
 public:
  // It answers nothing once it has looked at `most_positions` in all.
  PlainSolver(Mark attacker, uint64_t most_positions)
      : attacker_(attacker), positions_left_(most_positions) {}

  // Whether the attacker wins with at most `moves` more of its own.
  std::optional<bool> Wins(const Position& position, int moves = kMaxMoves) {
    const bool wins = Search(position, moves);
    return positions_left_ > 0 ? std::optional(wins) : std::nullopt;
  }

 private:
  struct Known {
    Position position;
    int enough = kMaxMoves + 1;  // The fewest moves that are known to win,
    int too_few = -1;            // and the most that are known not to.
  };

  bool Search(const Position& position, int moves) {
    if (position.over()) return position.outcome() == WonBy(attacker_);
    if (moves == 0 || positions_left_ == 0) return false;
    Known& slot = memory_[Hash(position) % memory_.size()];
    Known known = slot.position == position ? slot : Known{position};
    if (moves >= known.enough) return true;
    if (moves <= known.too_few) return false;

    --positions_left_;
    const bool attacks = position.turn() == attacker_;
    const int moves_after = attacks && moves < kMaxMoves ? moves - 1 : moves;
    bool wins = !attacks;
    for (const Move move : Ordered(position)) {
      if (Search(position.After(move), moves_after) != attacks) continue;
      wins = attacks;
      break;
    }
    (wins ? known.enough : known.too_few) = moves;
    slot = known;
    return wins;
  }

  // Those that win a board or leave few replies come first, which only saves time.
  static MoveList Ordered(const Position& position) {
    std::array<std::pair<int, Move>, kMaxMoves> ranked;
    int count = 0;
    for (const Move move : position.LegalMoves()) {
      const Position after = position.After(move);
      const bool wins_board = after.BoardOutcome(move.board) == WonBy(position.turn());
      ranked[count++] = {after.CountMoves() - (wins_board ? 4 : 0), move};
    }
    std::sort(ranked.begin(), ranked.begin() + count);
    MoveList moves;
    for (int i = 0; i < count; ++i) moves.push_back(ranked[i].second);
    return moves;
  }

  static uint64_t Hash(const Position& position) {
    uint64_t hash = position.required_board();
    for (int board = 1; board <= 9; ++board) {
      hash = hash * 1'000'003 +
             (position.marks(Mark::kX, board) << 10 | position.marks(Mark::kO, board));
    }
    return Scramble(hash);
  }

  Mark attacker_;
  uint64_t positions_left_;
  std::vector<Known> memory_ = std::vector<Known>(1 << 14);
};

// How many moves of its own the side to move needs to win, if `move` wins by force and no other
// does. 0 if that is not so, and nothing if `most_positions` do not settle it.
inline std::optional<int> LengthOfOnlyWin(const Position& position, Move move,
                                          uint64_t most_positions) {
  PlainSolver solver(position.turn(), most_positions);
  for (const Move one : position.LegalMoves()) {
    const std::optional<bool> wins = solver.Wins(position.After(one));
    if (!wins) return std::nullopt;
    if (*wins != (one == move)) return 0;
  }
  for (int later = 0;; ++later) {
    const std::optional<bool> wins = solver.Wins(position.After(move), later);
    if (!wins) return std::nullopt;
    if (*wins) return later + 1;
  }
}

}  // namespace tictactoe::training
