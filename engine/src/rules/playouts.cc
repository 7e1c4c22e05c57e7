// Many random games of Ultimate in step. One game is a chain of dependent lookups and branches that
// nothing predicts; here a move is the same few selections in every game, which vectorise.
#include <algorithm>
#include <array>
#include <cstring>

#include "src/dispatch.h"
#include "tictactoe/engine/walk.h"

namespace tictactoe {
namespace {

constexpr int kGames = 32;

using PerGame = std::array<uint16_t, kGames>;

struct alignas(32) Games {
  struct Side {
    std::array<PerGame, 10> marks;
    PerGame won;
  };

  explicit Games(const Position& position) {
    for (int board = 1; board <= 9; ++board) {
      free[board].fill(position.free(board));
      free_count[board].fill(Count(position.free(board)));
      mover.marks[board].fill(position.marks(position.turn(), board));
      other.marks[board].fill(position.marks(Opponent(position.turn()), board));
    }
    mover.won.fill(position.boards_won(position.turn()));
    other.won.fill(position.boards_won(Opponent(position.turn())));
    open.fill(position.open_boards());
    playable.fill(position.playable_boards());
  }

  Side mover{};  // At the start.
  Side other{};
  std::array<PerGame, 10> free{};
  std::array<PerGame, 10> free_count{};
  PerGame open{};
  PerGame playable{};
  std::array<PerGame, 2> draws{};  // The halves of a random 32-bit number.
};

// All ones or all zeros, to select with.
constexpr uint16_t If(bool condition) { return condition ? 0xFFFF : 0; }

[[gnu::always_inline]] constexpr uint16_t IfLine(Squares squares) {
  uint16_t found = 0;
#pragma GCC unroll 8
  for (const Squares line : kLines) found |= If((squares & line) == line);
  return found;
}

// As Random::Below, in 16-bit steps.
[[gnu::always_inline]] constexpr uint16_t Below(uint16_t bound, uint16_t high, uint16_t low) {
  const auto upper = [&](uint16_t half) {
    return static_cast<uint16_t>(half * uint32_t{bound} >> 16);
  };
  const auto carry = static_cast<uint16_t>(high * bound + upper(low));
  return upper(high) + (carry < upper(low) ? 1 : 0);
}

// Makes a move in each game that is not over, and returns whether any goes on.
template <Games::Side Games::*kSide>
[[gnu::always_inline]] inline bool MoveInEach(Games& games) {
  Games::Side& side = games.*kSide;
  uint16_t still_open = 0;
  for (int g = 0; g < kGames; ++g) {
    const auto offered = [&](int b) -> uint16_t {
      return games.free_count[b][g] & If((games.playable[g] & Square(b)) != 0);
    };
    uint16_t moves = 0;
#pragma GCC unroll 9
    for (int b = 1; b <= 9; ++b) moves += offered(b);

    // Past the chosen board `n` wraps around, so no other is chosen.
    uint16_t n = Below(moves, games.draws[0][g], games.draws[1][g]);
    uint16_t skip = 0;
    Squares board = 0;
    Squares free = 0;
    Squares mine = 0;
#pragma GCC unroll 9
    for (int b = 1; b <= 9; ++b) {
      const uint16_t chosen = If(n < offered(b));
      board |= chosen & Square(b);
      free |= chosen & games.free[b][g];
      mine |= chosen & side.marks[b][g];
      skip |= chosen & n;
      n -= offered(b);
    }
    Squares rest = free;
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) rest &= rest + If(k < skip);
    const Squares cell = rest & -rest;

#pragma GCC unroll 9
    for (int b = 1; b <= 9; ++b) {
      const uint16_t chosen = If(board == Square(b));
      games.free[b][g] ^= chosen & cell;
      games.free_count[b][g] += chosen;
      side.marks[b][g] |= chosen & cell;
    }
    const uint16_t wins = IfLine(mine | cell);
    side.won[g] |= wins & board;
    const Squares open =
        (games.open[g] ^ ((wins | If(free == cell)) & board)) & ~IfLine(side.won[g]);
    games.open[g] = open;
    games.playable[g] = open & (cell | If((open & cell) == 0));
    still_open |= open;
  }
  return still_open != 0;
}

[[gnu::always_inline]] inline void PlayOut(Games& games, Random& random) {
  const auto draw = [&] {
    std::array<uint64_t, kGames / 2> bits;
    for (uint64_t& word : bits) word = random.Next();
    std::memcpy(&games.draws, &bits, sizeof(bits));
  };
  while (true) {
    draw();
    if (!MoveInEach<&Games::mover>(games)) return;
    draw();
    if (!MoveInEach<&Games::other>(games)) return;
  }
}

}  // namespace

OutcomeCounts Playouts(const Position& position, int count, Random& random) {
  OutcomeCounts counts{};
  if (position.rules().variant == Variant::kClassic) {
    for (int i = 0; i < count; ++i) ++counts[Playout(position, random)];
    return counts;
  }
  const Games start(position);
  for (int left = count; left > 0; left -= kGames) {
    Games games = start;
    Dispatch<PlayOut>(games, random);
    const bool x_first = position.turn() == Mark::kX;
    const PerGame& x_won = x_first ? games.mover.won : games.other.won;
    const PerGame& o_won = x_first ? games.other.won : games.mover.won;
    for (int g = 0; g < std::min(left, kGames); ++g)
      ++counts[FinalOutcome(position.rules(), x_won[g], o_won[g])];
  }
  return counts;
}

}  // namespace tictactoe
