#include "self_play.h"

#include <atomic>
#include <thread>

#include "src/rules/lines.h"
#include "src/search/deepening.h"
#include "tictactoe/engine/walk.h"

namespace tictactoe::training {
namespace {

// How much of a position's target comes from what followed it, rather than from its own search.
constexpr float kHindsight = 0.7F;
// A search spends most of its time in positions after bad moves, so the network is shown some.
constexpr int kDetourOneIn = 3;

// Some moves at random, and then some that are only plausible, so that no two games are alike.
Position Opening(Deepening& search, Random& random) {
  constexpr int kMaxRandomMoves = 6;
  constexpr int kPlausibleMoves = 4;
  constexpr int kNoise = 60;
  const Tiebreak tiebreak = random.Below(3) == 0 ? Tiebreak::kNone : Tiebreak::kMostBoards;
  Position position({Variant::kUltimate, tiebreak});
  for (int left = random.Below(kMaxRandomMoves + 1); left > 0; --left) {
    position.Play(RandomMove(position, random));
  }
  while (position.moves_played() < kPlausibleMoves) {
    const SearchLimits limits = {.depth = 1, .seed = random.Next(), .noise = kNoise};
    position.Play(search.Search(position, limits).best_move());
  }
  return position;
}

// Whether a search would ever ask the network about it.
bool NeedsAGuess(const Position& position) { return !position.over() && !CanWinByLine(position); }

std::vector<Example> PlayGame(Deepening& search, uint64_t nodes_per_move, Random random) {
  const auto analyze = [&](const Position& position) {
    return search.Search(position, {.nodes = nodes_per_move, .seed = random.Next()});
  };
  search.Forget();
  std::vector<Example> game;
  std::vector<Example> detours;
  Position position = Opening(search, random);
  while (!position.over()) {
    const Analysis analysis = analyze(position);
    game.push_back({position, static_cast<float>(analysis.score)});
    const Move move = RandomMove(position, random);
    const Position detour = position.After(move);
    if (random.Below(kDetourOneIn) == 0 && move != analysis.best_move() && NeedsAGuess(detour)) {
      detours.push_back({detour, static_cast<float>(analyze(detour).score)});
    }
    if (analysis.proof != Proof::kNone) break;
    position.Play(analysis.best_move());
  }
  // The result is proven, but a search also meets the positions beyond a proof.
  while (NeedsAGuess(position)) {
    position.Play(RandomMove(position, random));
    if (random.Below(2) == 0 && NeedsAGuess(position)) {
      detours.push_back({position, static_cast<float>(analyze(position).score)});
    }
  }
  for (size_t i = game.size() - 1; i-- > 0;) {
    game[i].result += kHindsight * (1 - game[i + 1].result - game[i].result);
  }
  game.insert(game.end(), detours.begin(), detours.end());
  return game;
}

}  // namespace

std::vector<Example> SelfPlay(const PatternNetwork& network, int games, uint64_t nodes_per_move,
                              uint64_t seed, int threads) {
  std::vector<std::vector<Example>> by_game(games);
  std::atomic<int> next = 0;
  std::vector<std::jthread> players(threads);
  for (std::jthread& player : players) {
    player = std::jthread([&] {
      Deepening search(size_t{4} << 20, network);
      for (int game = next++; game < games; game = next++) {
        by_game[game] = PlayGame(search, nodes_per_move, Random(seed + game));
      }
    });
  }
  players.clear();
  std::vector<Example> examples;
  for (const auto& game : by_game) examples.insert(examples.end(), game.begin(), game.end());
  return examples;
}

}  // namespace tictactoe::training
