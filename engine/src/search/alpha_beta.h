// One pass of alpha-beta over a position. With reductions and pruning off, the same routine solves
// classic and finds the quickest win.
//
// A score of at least kProven either way is a proof in both modes, because no move is skipped while
// every move so far loses.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "src/search/guesser.h"
#include "src/search/keyed_position.h"
#include "src/search/meter.h"
#include "src/search/table.h"

namespace tictactoe {

class AlphaBeta {
 public:
  enum class Mode : uint8_t { kGuess, kExact };

  struct Pass {
    Mode mode;
    int depth;
    int alpha;
    int beta;
    bool may_stop;  // Whether the meter can cut it short.
  };

  AlphaBeta(size_t table_bytes, size_t guess_bytes, Evaluator& evaluator, Meter& meter);

  void Forget();
  void Begin(const Position& root, const SearchLimits& limits);

  // The root's score, which is only a bound if it is outside the window; nothing if cut short.
  std::optional<int> Run(const Pass& pass);

  // Expected play, from the best move that any pass has found since Begin.
  const std::vector<Move>& line() const { return line_; }
  // The score of that move if it is a proven win, which even a pass that is cut short can find.
  std::optional<int> win() const { return win_; }
  // Starts the line with `move`, and follows the table's best moves from there.
  void Choose(Move move);

 private:
  struct RankedMove {
    Move move;
    int16_t rank;  // The higher, the sooner it is tried.
  };

  struct Best {
    int score;
    Move move;
  };

  // Fail-soft. `guess` is the node's score with no search. The game must not be over.
  int Search(int ply, int depth, int alpha, int beta, int guess);
  Best SearchMoves(int ply, int depth, int alpha, int beta, int guess, Move first);
  // The first move has no `reduction`, and so gets the whole window at once.
  int SearchMove(int ply, int depth, int alpha, int beta, RankedMove guessed,
                 std::optional<int> reduction);
  // A search of depth 1.
  int SearchLastMove(int ply, int beta);

  // These rank a move by its guess: for the mover, with a proof's moves counted from the root.
  RankedMove GuessMove(int ply, Move move);
  std::span<RankedMove> ListMoves(int ply, Move tried, std::span<RankedMove> room);
  // Shortens `moves` by its best, which is left just past its new end.
  static RankedMove TakeBest(std::span<RankedMove>& moves);

  // The two modes keep apart, so that a guess never passes for a proof.
  uint64_t TableKey(const KeyedPosition& node) const { return node.Key(exact_ ? 11 : 10); }

  std::array<KeyedPosition, kMaxMoves + 1> path_;
  Meter& meter_;
  Table table_;
  Guesser guesser_;
  std::array<std::array<std::array<int16_t, 10>, 10>, 2> history_{};  // Of last moves.

  std::optional<Move> except_;
  uint64_t seed_ = 0;
  int root_guess_ = 0;
  std::vector<Move> line_;
  std::optional<int> win_;

  bool exact_ = false;
  bool may_stop_ = false;
  bool stopped_ = false;
};

}  // namespace tictactoe
