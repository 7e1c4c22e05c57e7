#include "src/network/evaluator.h"

#include <algorithm>
#include <bit>

#include "src/dispatch.h"

namespace tictactoe {
namespace {

constexpr PatternRow kZeroRow{};
constexpr size_t kMaxRows = 8192;  // A search seldom uses more.
constexpr uint32_t kNoKey = UINT32_MAX;

[[gnu::always_inline]] inline void ReplaceKernel(PatternRow& __restrict sum,
                                                 PatternRow& __restrict part,
                                                 const PatternRow& __restrict replacement) {
  for (size_t i = 0; i < sum.size(); ++i) {
    sum[i] = static_cast<int16_t>(sum[i] - part[i] + replacement[i]);
    part[i] = replacement[i];
  }
}

}  // namespace

Evaluator::RowCache::RowCache(size_t bytes)
    : keys_(std::bit_floor(std::clamp<size_t>(bytes / sizeof(Row), 1, kMaxRows)), kNoKey),
      rows_(keys_.size()) {}

template <typename Make>
const PatternRow& Evaluator::RowCache::Find(int number, Pattern pattern, const Make& make) {
  const uint32_t key = number << 20 | pattern.own << 10 | pattern.other;
  const size_t slot = (key * 0x9e3779b97f4a7c15 >> 44) & (keys_.size() - 1);
  if (keys_[slot] != key) [[unlikely]] {
    keys_[slot] = key;
    make(rows_[slot]);
  }
  return rows_[slot];
}

Evaluator::Evaluator(const PatternNetwork& network, size_t memory_bytes)
    : network_(network), grid_rows_(memory_bytes / 2), context_rows_(memory_bytes / 2) {}

int Evaluator::Score(const Position& position, Aim aim) {
  constexpr int kAnyBoard = 1;
  return ScoreAround(kAnyBoard, position, aim);
}

void Evaluator::ScoreMoves(const Position& position, Aim aim, int board, Squares cells,
                           CellScores& scores) {
  const Mark mover = position.turn();
  const Mark viewer = Opponent(mover);
  const Squares closing =
      Count(position.free(board)) == 1 ? cells : cells & Completions(position.marks(mover, board));

  // A move that leaves its board open changes no other grid.
  if (cells != closing) {
    const Row& others = SumWithout(board, position, viewer);
    const int free_context = PatternNetwork::Context(position) - position.required_board();
    for (const int cell : Each(cells ^ closing)) {
      Pattern played = {position.marks(viewer, board), position.marks(mover, board)};
      played.other |= Square(cell);
      const int next = position.open_boards() & Square(cell) ? cell : 0;
      const Pattern waiting = {position.marks(viewer, next), position.marks(mover, next)};
      const int score = Finish(others, GridRow(board, played), Opposing(aim), free_context + next,
                               next == board ? played : waiting);
      scores[cell] = static_cast<int16_t>(-score);
    }
  }
  for (const int cell : Each(closing)) {
    const Position after = position.After(MoveAt(board, cell));
    scores[cell] = static_cast<int16_t>(-ScoreAround(board, after, Opposing(aim)));
  }
}

const PatternRow& Evaluator::GridRow(int grid, Pattern pattern) {
  return grid_rows_.Find(grid, pattern,
                         [&](Row& row) { network_.AddPattern(grid, pattern, kZeroRow, row); });
}

const PatternRow& Evaluator::ContextRow(int context, Pattern required) {
  const int board = context % 10;
  const Row& bias = network_.biases[context];
  if (board == 0) return bias;
  return context_rows_.Find(context, required, [&](Row& row) {
    network_.AddPattern(PatternNetwork::RequiredInput(board), required, bias, row);
  });
}

const PatternRow& Evaluator::SumWithout(int board, const Position& position, Mark viewer) {
  View& view = views_[Index(viewer)];
  std::array<Pattern, 10> patterns;
  for (int grid = 0; grid <= 9; ++grid) patterns[grid] = PatternOf(position, grid, viewer);
  patterns[board] = kLeftOut;
  unsigned changed = 0;
  for (int grid = 0; grid <= 9; ++grid) {
    const bool differs =
        std::bit_cast<uint32_t>(patterns[grid]) != std::bit_cast<uint32_t>(view.patterns[grid]);
    changed |= unsigned{differs} << grid;
  }
  for (const int grid : Each(changed)) {
    view.patterns[grid] = patterns[grid];
    const Row& row = grid == board ? kZeroRow : GridRow(grid, patterns[grid]);
    DispatchWidest<ReplaceKernel>(view.sum, view.rows[grid], row);
  }
  return view.sum;
}

int Evaluator::ScoreAround(int board, const Position& position, Aim aim) {
  const Mark viewer = position.turn();
  const Row& others = SumWithout(board, position, viewer);
  return Finish(others, GridRow(board, PatternOf(position, board, viewer)), aim,
                PatternNetwork::Context(position),
                PatternOf(position, position.required_board(), viewer));
}

int Evaluator::Finish(const Row& others, const Row& board, Aim aim, int context, Pattern required) {
  const PatternHead& head = network_.heads[Index(aim)][context];
  const int score = run_head_(head, others, board, ContextRow(context, required));
  return std::clamp(score, -kMaxGuess, kMaxGuess);
}

}  // namespace tictactoe
