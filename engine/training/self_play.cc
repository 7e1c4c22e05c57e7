#include "self_play.h"

#include <cmath>
#include <deque>

#include "src/rules/lines.h"
#include "src/search/deepening.h"
#include "tictactoe/engine/walk.h"
#include "tools.h"

namespace tictactoe::training {
namespace {

// How much of a position's target comes from what followed it, rather than from its own search.
constexpr float kHindsight = 0.7F;
// A search spends most of its time in positions after bad moves, so the network is shown some.
constexpr int kDetourOneIn = 3;

// The same chances, as the other side sees them.
Chances Reversed(const Chances& chances) {
  Chances reversed = {};
  for (const Aim aim : kAims) reversed[Index(aim)] = 1 - chances[Index(Opposing(aim))];
  return reversed;
}

Chances Certain(float result) { return {result, std::floor(result), std::ceil(result)}; }

// Whether a search would ever ask the network about it.
bool NeedsAGuess(const Position& position) { return !position.over() && !CanWinByLine(position); }

// Plays one game at a time against itself.
class Player {
 public:
  Player(const PatternNetwork& network, uint64_t nodes_per_move)
      : evaluator_(network, size_t{8} << 20),
        search_(size_t{1} << 20, evaluator_),
        nodes_per_move_(nodes_per_move) {}

  std::vector<Example> PlayGame(uint64_t seed) {
    random_ = Random(seed);
    search_.Forget();
    std::vector<Example> game;
    std::vector<Example> detours;
    Position position = Opening();
    while (!position.over()) {
      const Analysis analysis = Analyze(position);
      game.push_back(ExampleOf(position, analysis));
      const Move move = RandomMove(position, random_);
      const Position detour = position.After(move);
      if (random_.Below(kDetourOneIn) == 0 && move != analysis.best_move() && NeedsAGuess(detour)) {
        detours.push_back(ExampleOf(detour, Analyze(detour)));
      }
      if (analysis.proof != Proof::kNone) break;
      position.Play(analysis.best_move());
    }
    // The result is proven, but a search also meets the positions beyond a proof.
    while (NeedsAGuess(position)) {
      position.Play(RandomMove(position, random_));
      if (random_.Below(2) == 0 && NeedsAGuess(position)) {
        detours.push_back(ExampleOf(position, Analyze(position)));
      }
    }
    for (size_t i = game.size() - 1; i-- > 0;) {
      const Chances later = Reversed(game[i + 1].chances);
      for (size_t aim = 0; aim < later.size(); ++aim) {
        game[i].chances[aim] += kHindsight * (later[aim] - game[i].chances[aim]);
      }
    }
    game.insert(game.end(), detours.begin(), detours.end());
    return game;
  }

 private:
  // Some moves at random, and then some that are only plausible, so that no two games are alike.
  Position Opening() {
    constexpr int kMaxRandomMoves = 6;
    constexpr int kMaxPlausibleMoves = 8;
    constexpr int kNoise = 60;
    const Tiebreak tiebreak = random_.Below(3) == 0 ? Tiebreak::kNone : Tiebreak::kMostBoards;
    Position position({Variant::kUltimate, tiebreak});
    for (int left = random_.Below(kMaxRandomMoves + 1); left > 0; --left) {
      position.Play(RandomMove(position, random_));
    }
    for (const int moves = 1 + random_.Below(kMaxPlausibleMoves);
         position.moves_played() < moves;) {
      const SearchLimits limits = {.depth = 1, .seed = random_.Next(), .noise = kNoise};
      position.Play(search_.Search(position, limits).best_move());
    }
    return position;
  }

  Analysis Analyze(const Position& position) {
    return search_.Search(position, {.nodes = nodes_per_move_, .seed = random_.Next()});
  }

  // The search gives the expected result. The other chances are those at the end of its line.
  Example ExampleOf(const Position& position, const Analysis& analysis) {
    const auto result = static_cast<float>(analysis.score);
    if (analysis.proof != Proof::kNone) return {position, Certain(result)};
    Position end = position;
    for (const Move move : analysis.line) end.Play(move);
    Chances chances = Guess(end);
    if (end.turn() != position.turn()) chances = Reversed(chances);
    chances[Index(Aim::kBestResult)] = result;
    return {position, chances};
  }

  Chances Guess(const Position& position) {
    if (position.outcome() == Outcome::kDrawn) return Certain(0.5F);
    if (position.outcome() == WonBy(Opponent(position.turn()))) return Certain(0);
    if (!NeedsAGuess(position)) return Certain(1);
    Chances chances = {};
    for (const Aim aim : kAims) chances[Index(aim)] = ChanceOf(evaluator_.Score(position, aim));
    return chances;
  }

  Evaluator evaluator_;
  Deepening search_;
  uint64_t nodes_per_move_;
  Random random_{0};
};

}  // namespace

float ChanceOf(int score) { return 1 / (1 + std::exp(-static_cast<float>(score) / kScoreScale)); }

std::vector<Example> SelfPlay(const PatternNetwork& network, int games, uint64_t nodes_per_move,
                              uint64_t seed, int threads) {
  std::vector<std::vector<Example>> by_game(games);
  std::deque<Player> players;
  for (int i = 0; i < threads; ++i) players.emplace_back(network, nodes_per_move);
  ShareOut(players, games,
           [&](Player& player, size_t game) { by_game[game] = player.PlayGame(seed + game); });
  std::vector<Example> examples;
  for (const auto& game : by_game) examples.insert(examples.end(), game.begin(), game.end());
  return examples;
}

}  // namespace tictactoe::training
