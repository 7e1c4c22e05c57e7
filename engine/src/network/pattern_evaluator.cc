// The evaluator for a PatternNetwork. It keeps the rows of recent patterns, and their sum for the
// last position that each side saw, so that a new position costs only the grids that differ.
#include <algorithm>
#include <bit>
#include <vector>

#include "src/dispatch.h"
#include "src/network/evaluator.h"
#include "src/network/pattern_network.h"

namespace tictactoe {
namespace {

using Row = PatternNetwork::Row;

constexpr Row kZeroRow{};

// Rows by a number, such as their grid's, and a pattern.
class RowCache {
 public:
  explicit RowCache(size_t bytes)
      : keys_(std::bit_floor(std::clamp<size_t>(bytes / sizeof(Row), 1, kMaxRows)), kNoKey),
        rows_(keys_.size()) {}

  // Calls `make` on the row if it is not there. It lasts until the next call.
  template <typename Make>
  const Row& Find(int number, Pattern pattern, const Make& make) {
    const uint32_t key = number << 20 | pattern.own << 10 | pattern.other;
    const size_t slot = (key * 0x9e3779b97f4a7c15 >> 44) & (keys_.size() - 1);
    if (keys_[slot] != key) [[unlikely]] {
      keys_[slot] = key;
      make(rows_[slot]);
    }
    return rows_[slot];
  }

 private:
  static constexpr size_t kMaxRows = 8192;  // A search seldom uses more.
  static constexpr uint32_t kNoKey = UINT32_MAX;

  std::vector<uint32_t> keys_;
  std::vector<Row> rows_;
};

[[gnu::always_inline]] inline void ReplaceKernel(Row& __restrict sum, Row& __restrict part,
                                                 const Row& __restrict replacement) {
  for (size_t i = 0; i < sum.size(); ++i) {
    sum[i] = static_cast<int16_t>(sum[i] - part[i] + replacement[i]);
    part[i] = replacement[i];
  }
}

class PatternEvaluator final : public Evaluator {
 public:
  PatternEvaluator(const PatternNetwork& network, size_t memory_bytes)
      : network_(network), grid_rows_(memory_bytes * 3 / 4), context_rows_(memory_bytes / 4) {}

  int Score(const Position& position) override {
    constexpr int kBoard = 1;  // Any would do.
    const Mark viewer = position.turn();
    const Row& others = SumWithout(kBoard, position, viewer);
    return Finish(others, kBoard, PatternOf(position, kBoard, viewer), Network::Context(position),
                  PatternOf(position, position.required_board(), viewer));
  }

  void ScoreMoves(const Position& position, int board, Squares cells, CellScores& scores) override {
    const Mark mover = position.turn();
    const Mark viewer = Opponent(mover);
    const Squares closing = Count(position.free(board)) == 1
                                ? cells
                                : cells & Completions(position.marks(mover, board));

    // A move that leaves its board open changes no other grid.
    if (cells != closing) {
      const Row& others = SumWithout(board, position, viewer);
      const int free_context = Network::Context(position) - position.required_board();
      for (const int cell : Each(cells ^ closing)) {
        Pattern played = {position.marks(viewer, board), position.marks(mover, board)};
        played.other |= Square(cell);
        const int next = position.open_boards() & Square(cell) ? cell : 0;
        const Pattern waiting = {position.marks(viewer, next), position.marks(mover, next)};
        const int score =
            Finish(others, board, played, free_context + next, next == board ? played : waiting);
        scores[cell] = static_cast<int16_t>(-score);
      }
    }
    for (const int cell : Each(closing)) {
      const Position after = position.After(MoveAt(board, cell));
      const int score =
          Finish(SumWithout(board, after, viewer), board, PatternOf(after, board, viewer),
                 Network::Context(after), PatternOf(after, after.required_board(), viewer));
      scores[cell] = static_cast<int16_t>(-score);
    }
  }

 private:
  // No grid has this pattern. Its row is zero.
  static constexpr Pattern kLeftOut = {1, 1};

  struct View {
    View() { patterns.fill(kLeftOut); }

    Row sum{};
    std::array<Row, 10> rows{};
    std::array<Pattern, 10> patterns;
  };

  const Row& GridRow(int grid, Pattern pattern) {
    return grid_rows_.Find(grid, pattern,
                           [&](Row& row) { network_.AddPattern(grid, pattern, kZeroRow, row); });
  }

  const Row& ContextRow(int context, Pattern required) {
    const int board = context % 10;
    const Row& bias = network_.heads[context].wide_bias;
    if (board == 0) return bias;
    return context_rows_.Find(context, required, [&](Row& row) {
      network_.AddPattern(PatternNetwork::RequiredInput(board), required, bias, row);
    });
  }

  // The sum of the rows of every grid but `board`.
  const Row& SumWithout(int board, const Position& position, Mark viewer) {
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

  // `required` is the pattern of the required board, if `context` has one.
  int Finish(const Row& others, int board, Pattern pattern, int context, Pattern required) {
    const int score = run_head_(network_.heads[context], others, GridRow(board, pattern),
                                ContextRow(context, required));
    return std::clamp(score, -kMaxGuess, kMaxGuess);
  }

  std::array<View, 2> views_;
  const PatternNetwork& network_;
  const HeadKernel run_head_ = HeadKernels().back();
  RowCache grid_rows_;
  RowCache context_rows_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeEvaluator(const PatternNetwork& network, size_t memory_bytes) {
  return std::make_unique<PatternEvaluator>(network, memory_bytes);
}

}  // namespace tictactoe
