// Scores for moves with no search. Each deeper pass asks for most of the last one's again, so they
// are remembered, and corrected by what the passes find.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "src/network/evaluator.h"
#include "src/search/correction_history.h"
#include "src/search/keyed_position.h"
#include "src/search/meter.h"

namespace tictactoe {

// A guess is exact if the game is over or one move from a line, with a proof's moves counted from
// the position asked about. Otherwise it starts as the evaluator's, or 0 in classic.
class Guesser {
 public:
  struct Remembered {
    Squares cells;
    const CellScores& scores;  // Until the next call.
  };

  // Counts a node on `meter` for each new guess.
  Guesser(size_t memory_bytes, Evaluator& evaluator, Meter& meter);

  // Each guess of this search is blurred by up to `noise`.
  void NextSearch(int noise, uint64_t seed);
  void Forget();

  // For the side to move. The game must not be over.
  int Guess(const Position& position);

  // The guess, for the side that makes it, after the move in each of `cells` of `board`. The result
  // lasts until the next call.
  const CellScores& GuessMoves(const KeyedPosition& node, int board, Squares cells) {
    Entry& entry = Claim(KeyOf(node, board));
    const Squares unknown = cells & ~entry.known;
    if (unknown != 0) Fill(node.position(), board, unknown, entry);
    return entry.scores;
  }

  // Those guesses in `board` that would cost nothing.
  Remembered Recall(const KeyedPosition& node, int board) {
    const Entry& entry = Claim(KeyOf(node, board));
    return {entry.known, entry.scores};
  }

  // Moves a guess, if it is still remembered and is not a proof, towards the score from a search of
  // `node` to `depth`. It never becomes a proof. New guesses for that move then lean the same way.
  void Correct(const KeyedPosition& node, Move move, int guessed, int score, int depth);

  void Prefetch(const KeyedPosition& node) {
    __builtin_prefetch(&BucketOf(KeyOf(node, node.position().required_board())));
  }

 private:
  // The moves in one board. It keeps the whole key: a false match could turn into a false proof.
  struct Entry {
    uint64_t key;
    Squares known;
    uint8_t depth;  // Of the deepest search that corrected it.
    uint8_t age;
    CellScores scores;
  };

  struct alignas(64) Bucket : std::array<Entry, 2> {};

  uint64_t KeyOf(const KeyedPosition& node, int board) const { return node.Key(board) ^ salt_; }
  Bucket& BucketOf(uint64_t key) { return buckets_[key & (buckets_.size() - 1)]; }

  // Corrections are dear to make again, but less so with each search that has not used them.
  int Worth(const Entry& entry) const {
    constexpr int kDepthLostInASearch = 4;
    return entry.depth - kDepthLostInASearch * static_cast<uint8_t>(age_ - entry.age);
  }

  // The entry for `key`, in place of the less worthy one if there is none.
  Entry& Claim(uint64_t key) {
    Bucket& bucket = BucketOf(key);
    Entry& found = bucket[bucket[1].key == key ? 1 : 0];
    if (found.key == key) return found;
    Entry& entry = bucket[Worth(bucket[1]) < Worth(bucket[0]) ? 1 : 0];
    entry = {.key = key, .age = age_};
    return entry;
  }

  void Fill(const Position& position, int board, Squares cells, Entry& entry);

  std::vector<Bucket> buckets_;
  CorrectionHistory history_;  // Unused under noise, which is no lesson for other searches.
  Evaluator& evaluator_;
  Meter& meter_;
  uint8_t age_ = 0;
  int noise_ = 0;
  uint64_t salt_ = 0;  // Keeps the guesses under one noise from those under another.
};

}  // namespace tictactoe
