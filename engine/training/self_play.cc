#include "self_play.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "tictactoe/engine/search.h"
#include "tictactoe/engine/walk.h"

namespace tictactoe::training {
namespace {

// How much of a position's target comes from what followed it, rather than from its own search.
constexpr float kHindsight = 0.6F;
// Random moves show the network the bad positions that a search spends most of its time in.
constexpr int kMaxOpeningMoves = 8;
constexpr int kRandomMoveOneIn = 14;

std::vector<Example> PlayGame(Searcher& searcher, uint64_t nodes_per_move, Random random) {
  searcher.Forget();
  Position position(
      {Variant::kUltimate, random.Below(3) ? Tiebreak::kMostBoards : Tiebreak::kNone});
  const int opening_moves = 1 + random.Below(kMaxOpeningMoves);
  std::vector<Example> examples;
  std::vector<bool> trusts_next;
  while (!position.over()) {
    const Analysis analysis =
        searcher.Search(position, {.nodes = nodes_per_move, .seed = random.Next()});
    Example& example = examples.emplace_back();
    for (int grid = 0; grid <= 9; ++grid) {
      example.grids[grid] = {GridFeatures(position, grid, position.turn()),
                             GridFeatures(position, grid, Opponent(position.turn()))};
    }
    example.context = Network::Context(position);
    example.result = static_cast<float>(analysis.score);
    const bool proved = analysis.proof != Proof::kNone;
    const bool wander =
        position.moves_played() < opening_moves || random.Below(proved ? 4 : kRandomMoveOneIn) == 0;
    trusts_next.push_back(!wander && !proved);
    position.Play(wander ? RandomMove(position, random) : analysis.best_move());
  }
  for (size_t i = examples.size() - 1; i-- > 0;) {
    if (!trusts_next[i]) continue;
    examples[i].result += kHindsight * (1 - examples[i + 1].result - examples[i].result);
  }
  return examples;
}

}  // namespace

std::vector<Example> SelfPlay(const Network& network, int games, uint64_t nodes_per_move,
                              uint64_t seed) {
  std::vector<std::vector<Example>> by_game(games);
  std::atomic<int> next = 0;
  std::vector<std::jthread> threads(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      Searcher searcher(size_t{256} << 10, network);
      for (int game = next++; game < games; game = next++) {
        by_game[game] = PlayGame(searcher, nodes_per_move, Random(seed + game));
      }
    });
  }
  threads.clear();
  std::vector<Example> examples;
  for (const auto& game : by_game) examples.insert(examples.end(), game.begin(), game.end());
  return examples;
}

}  // namespace tictactoe::training
