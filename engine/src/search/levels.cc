#include "tictactoe/engine/levels.h"

#include <algorithm>
#include <array>

#include "tictactoe/engine/book.h"
#include "tictactoe/engine/walk.h"

namespace tictactoe {
namespace {

struct Level {
  int careless_percent;  // The share of moves made at random: all that weakens a classic player.
  int depth;
  uint64_t nodes;
  int noise;
};

constexpr std::array<Level, kMaxLevel> kLevels = {{
    {95, 1, 100, 400},
    {60, 1, 100, 300},
    {35, 1, 100, 200},
    {20, 2, 200, 150},
    {10, 3, 300, 100},
    {5, 4, 500, 60},
    {2, kMaxMoves, 1'000, 30},
    {1, kMaxMoves, 8'000, 15},
    {0, kMaxMoves, 80'000, 8},
    {0, kMaxMoves, UINT64_MAX, 0},
}};

constexpr int kFirstLevelWithABook = 9;

// Leaves room within a second for answering.
constexpr std::chrono::microseconds kLongestThought = std::chrono::milliseconds(900);

}  // namespace

Move ChooseMove(Searcher& searcher, const Position& position, int level, SearchLimits limits) {
  const Level& player = kLevels.at(level - 1);
  Random random(limits.seed ^ Scramble(position.moves_played()));
  if (position.CountMoves() == 1 || random.Below(100) < player.careless_percent) {
    return RandomMove(position, random);
  }
  if (level >= kFirstLevelWithABook) {
    if (const std::optional<Move> move = ChooseOpeningMove(position, random.Next())) return *move;
  }
  limits.time = std::min(limits.time.value_or(kLongestThought), kLongestThought);
  limits.depth = std::min(limits.depth, player.depth);
  limits.nodes = std::min(limits.nodes, player.nodes);
  limits.noise = player.noise;
  limits.seed = random.Next();
  // A weak player must not see through what a strong one left in the table, nor mislead it.
  if (level < kMaxLevel) return Searcher(player.nodes * 8).Search(position, limits).best_move();
  return searcher.Search(position, limits).best_move();
}

// Level 4 is set at 1500, and each step is the lead that `tictactoe-quality levels` measures.
int RatingOfLevel(Variant variant, int level) {
  using Ratings = std::array<int, kMaxLevel>;
  constexpr Ratings kClassic = {1225, 1337, 1429, 1500, 1549, 1579, 1591, 1596, 1601, 1601};
  constexpr Ratings kUltimate = {930, 1120, 1318, 1500, 1681, 1889, 2163, 2360, 2533, 2666};
  return (variant == Variant::kClassic ? kClassic : kUltimate).at(level - 1);
}

std::chrono::microseconds ThinkingTime(const Position& position, std::chrono::microseconds left,
                                       std::chrono::microseconds increment) {
  // Games seldom fill the board, and the last moves are solved at once.
  const int moves_to_go = std::max(position.free_cells() / 3, 4);
  return std::min(left / moves_to_go + increment * 3 / 4, left / 2);
}

}  // namespace tictactoe
