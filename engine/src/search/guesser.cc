#include "src/search/guesser.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "src/rules/lines.h"
#include "src/search/scores.h"

namespace tictactoe {
namespace {

// For the side to move, where the evaluator is not needed.
std::optional<int> ScoreByRules(const Position& position) {
  if (position.outcome() == Outcome::kDrawn) return 0;
  if (position.over()) return position.outcome() == WonBy(position.turn()) ? kWin : -kWin;
  if (CanWinByLine(position)) return kWin - 1;
  if (position.rules().variant == Variant::kClassic) return 0;
  return std::nullopt;
}

// The cells of `board` after which ScoreByRules may have an answer.
Squares CellsNearTheEnd(const Position& position, int board) {
  const Mark mover = position.turn();
  const bool is_threatened =
      Completions(position.boards_won(Opponent(mover))) & position.open_boards();
  const bool is_last_cell = Count(position.free(board)) == 1;
  if (is_threatened || is_last_cell || board == 0) return kAllSquares;
  return Completions(position.marks(mover, board));
}

}  // namespace

Guesser::Guesser(size_t memory_bytes, Evaluator& evaluator, Meter& meter)
    : buckets_(std::bit_floor(std::max<size_t>(memory_bytes / sizeof(Bucket), 1))),
      history_(memory_bytes / 8),
      evaluator_(evaluator),
      meter_(meter) {}

void Guesser::NextSearch(int noise, uint64_t seed) {
  ++age_;
  noise_ = noise;
  salt_ = noise > 0 ? Scramble(Scramble(seed) + noise) : 0;
}

void Guesser::Forget() {
  std::ranges::fill(buckets_, Bucket{});
  history_.Clear();
  age_ = 0;
}

int Guesser::Guess(const Position& position) {
  meter_.Count(1);
  const std::optional<int> score = ScoreByRules(position);
  return score ? *score : evaluator_.Score(position, Aim::kBestResult);
}

void Guesser::Correct(const KeyedPosition& node, Move move, int guessed, int score, int depth) {
  if (noise_ <= 0 && !IsProof(score) && !IsProof(guessed)) {
    history_.RowOf(node.position(), move.board).Learn(move.cell, score - guessed, depth);
  }
  // Part of the way plays better than all of it, since each search is noisy too.
  constexpr int kSixteenths = 9;
  const uint64_t key = KeyOf(node, move.board);
  for (Entry& entry : BucketOf(key)) {
    int16_t& guess = entry.scores[move.cell];
    if (entry.key != key || IsProof(guess)) continue;
    const int error = std::clamp(score, -kMaxGuess, kMaxGuess) - guess;
    guess = static_cast<int16_t>(guess + error * kSixteenths / 16);
    entry.depth = static_cast<uint8_t>(std::max(depth, Worth(entry)));
    entry.age = age_;
  }
}

void Guesser::Fill(const Position& position, int board, Squares cells, Entry& entry) {
  meter_.Count(Count(cells));
  entry.known |= cells;
  for (const int cell : Each(cells & CellsNearTheEnd(position, board))) {
    const std::optional<int> score = ScoreByRules(position.After(MoveAt(board, cell)));
    if (!score) continue;
    entry.scores[cell] = static_cast<int16_t>(-FromRoot(*score, 1));
    cells ^= Square(cell);
  }
  if (cells == 0) return;
  evaluator_.ScoreMoves(position, Aim::kBestResult, board, cells, entry.scores);
  const CorrectionHistory::Row& lessons = history_.RowOf(position, board);
  for (const int cell : Each(cells)) {
    const int shift = noise_ > 0 ? Random(entry.key + cell).Below(2 * noise_ + 1) - noise_
                                 : lessons.CorrectionFor(cell);
    entry.scores[cell] =
        static_cast<int16_t>(std::clamp(entry.scores[cell] + shift, -kMaxGuess, kMaxGuess));
  }
}

}  // namespace tictactoe
