// Finds the best move of a position, and proves the result where it can.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "tictactoe/engine/position.h"

namespace tictactoe {

// A search ends at the first limit that it meets, or once it has proved the result. It always
// looks one move ahead, and always solves classic, which takes under a millisecond.
struct SearchLimits {
  std::optional<std::chrono::microseconds> time = {};
  uint64_t nodes = std::numeric_limits<uint64_t>::max();
  int depth = kMaxMoves;
  std::stop_token stop = {};

  // Picks among equally good moves, and shapes the noise.
  uint64_t seed = 0;
  // Blurs every evaluation by up to this many 256ths of log-odds. Proofs stay exact.
  int noise = 0;

  // What `time` is measured by, if not the steady clock. The search reads it every few hundred
  // nodes, also with no `time`, so a clock that blocks pauses the search.
  std::function<std::chrono::nanoseconds()> clock = {};

  // A legal move to leave out, as if it were not legal. There must be another.
  std::optional<Move> except = {};

  std::chrono::nanoseconds Now() const {
    return clock ? clock() : std::chrono::steady_clock::now().time_since_epoch();
  }
};

enum class Proof : uint8_t { kNone, kWin, kDraw, kLoss };

// Both are for the side that makes the move.
struct ScoredMove {
  Move move;
  double score = 0.5;
  Proof proof = Proof::kNone;
};

// All for the side to move.
struct Analysis {
  std::vector<Move> line;  // Expected play; never empty.
  Proof proof = Proof::kNone;
  double score = 0.5;  // The expected result: 0 is a loss, 1 a win.
  int depth = 0;
  uint64_t nodes = 0;
  std::vector<ScoredMove> moves = {};  // Only from AnalyzeEveryMove: all of them, best first.

  Move best_move() const { return line.front(); }
};

// For one thread at a time. It remembers positions from one search to the next; after `Forget`, a
// search with no time limit gives the same answer for the same seed every time.
class Searcher {
 public:
  static constexpr size_t kDefaultMemory = size_t{16} << 20;

  explicit Searcher(size_t memory_bytes = kDefaultMemory);
  ~Searcher();

  // The game must not be over.
  Analysis Search(const Position& position, const SearchLimits& limits);
  void Forget();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tictactoe
