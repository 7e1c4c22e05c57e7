// tictactoe-quality: how far the engine's proofs reach, and whether its scores come true.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <iostream>
#include <mutex>
#include <thread>

#include "absl/flags/flag.h"
#include "absl/strings/str_format.h"
#include "command_line/command_line.h"
#include "engine/src/search/calibration.h"
#include "tictactoe/engine/levels.h"
#include "tictactoe/engine/walk.h"

ABSL_FLAG(int, count, 200, "Positions of each size, or games.");
ABSL_FLAG(uint64_t, seed, 1, "Picks the openings.");
ABSL_FLAG(int, jobs, 1, "Threads, each with its own positions or games.");
ABSL_FLAG(uint64_t, nodes, 100'000, "scores: the search for each move.");
ABSL_FLAG(tictactoe::Tiebreak, tiebreak, tictactoe::Tiebreak::kNone, "none or most_boards.");

namespace tictactoe {
namespace {

constexpr Program kProgram = {"tictactoe-quality", R"(Measures the engine on games against itself.

  tictactoe-quality proofs   the share of endings that it proves in a second
  tictactoe-quality scores   the result that follows each band of its scores
  tictactoe-quality levels   each level's lead over the one below, in rating points
)"};

// Runs `work` `count` times, each with a seed of its own and a searcher that remembers nothing.
void Repeat(uint64_t salt, const std::function<void(Searcher&, Random&)>& work,
            int count = absl::GetFlag(FLAGS_count)) {
  std::atomic<int> next = 0;
  std::vector<std::jthread> jobs(std::max(absl::GetFlag(FLAGS_jobs), 1));
  for (std::jthread& job : jobs) {
    job = std::jthread([&] {
      Searcher searcher;
      for (int i = next++; i < count; i = next++) {
        searcher.Forget();
        Random random(Scramble(absl::GetFlag(FLAGS_seed) * 100 + salt) + i);
        work(searcher, random);
      }
    });
  }
}

Position RandomOpening(Random& random) {
  Position position({Variant::kUltimate, absl::GetFlag(FLAGS_tiebreak)});
  while (position.moves_played() < 4) position.Play(RandomMove(position, random));
  return position;
}

Position EndingFromSelfPlay(int open_cells, Random& random) {
  constexpr uint64_t kNodesForEachMove = 10'000;
  while (true) {
    Searcher searcher(size_t{1} << 20);
    Position position = RandomOpening(random);
    while (position.free_cells() > open_cells) {
      const SearchLimits limits = {.nodes = kNodesForEachMove, .seed = random.Next()};
      position.Play(searcher.Search(position, limits).best_move());
    }
    if (position.free_cells() == open_cells) return position;
  }
}

void MeasureProofs() {
  for (const int open_cells : {35, 40, 45}) {
    std::atomic<int> proven = 0;
    Repeat(open_cells, [&](Searcher& searcher, Random& random) {
      const Position position = EndingFromSelfPlay(open_cells, random);
      if (searcher.Search(position, {.time = std::chrono::seconds(1)}).proof != Proof::kNone)
        ++proven;
    });
    absl::PrintF("%d open cells: %d of %d proven\n", open_cells, proven.load(),
                 absl::GetFlag(FLAGS_count));
    std::fflush(stdout);
  }
}

// A score that was not a proof, and what its side went on to get.
struct Forecast {
  double score;
  double result;
};

// The lead that `curve` turns into `score`.
double LeadOf(double score, ScoreCurve curve) {
  double lead = 0;
  for (int halvings = 0; halvings < 16; ++halvings) {
    const double step = 4.0 / (1 << halvings);
    lead += curve.ExpectedResult(lead) < score ? step : -step;
  }
  return lead;
}

// The curve that would have had the least squared error, in place of the one that was `used`.
ScoreCurve BestCurve(const std::vector<Forecast>& forecasts, ScoreCurve used) {
  std::vector<double> leads;
  leads.reserve(forecasts.size());
  for (const Forecast& forecast : forecasts) leads.push_back(LeadOf(forecast.score, used));

  ScoreCurve best;
  double least_error = INFINITY;
  for (int steepness = 10; steepness <= 60; ++steepness) {
    for (int margin = 0; margin <= 20; ++margin) {
      const ScoreCurve curve = {steepness / 10.0, margin / 20.0};
      double error = 0;
      for (size_t i = 0; i < leads.size(); ++i) {
        error += std::pow(curve.ExpectedResult(leads[i]) - forecasts[i].result, 2);
      }
      if (error >= least_error) continue;
      least_error = error;
      best = curve;
    }
  }
  return best;
}

// Each position counts once for each side, so the bands mirror each other.
void MeasureScores() {
  std::mutex mutex;
  std::vector<Forecast> forecasts;
  Repeat(0, [&](Searcher& searcher, Random& random) {
    std::vector<double> x_scores;
    std::optional<double> x_result;
    for (Position position = RandomOpening(random); !x_result;) {
      const Analysis analysis = searcher.Search(position, {.nodes = absl::GetFlag(FLAGS_nodes)});
      const double x_score = position.turn() == Mark::kX ? analysis.score : 1 - analysis.score;
      if (analysis.proof == Proof::kNone) {
        x_scores.push_back(x_score);
      } else {
        x_result = x_score;  // Either side can hold a proven result from here.
      }
      position.Play(analysis.best_move());
    }
    const std::scoped_lock lock(mutex);
    for (const double score : x_scores) {
      forecasts.push_back({score, *x_result});
      forecasts.push_back({1 - score, 1 - *x_result});
    }
  });

  double worst = 0;
  for (int band = 0; band < 10; ++band) {
    Forecast sum = {0, 0};
    int count = 0;
    for (const auto& [score, result] : forecasts) {
      if (std::min(static_cast<int>(10 * score), 9) != band) continue;
      sum = {sum.score + score, sum.result + result};
      ++count;
    }
    if (count == 0) continue;
    absl::PrintF("score %.3f, result %.3f, in %d positions\n", sum.score / count,
                 sum.result / count, count);
    worst = std::max(worst, std::abs(sum.score - sum.result) / count);
  }
  const Rules rules = {Variant::kUltimate, absl::GetFlag(FLAGS_tiebreak)};
  const ScoreCurve best = BestCurve(forecasts, CurveFor(rules));
  absl::PrintF("worst gap %.3f, best curve {%g, %g}\n", worst, best.steepness, best.draw_margin);
}

// Gives X's half points, in a game from the empty board.
int PlayLevels(Variant variant, std::array<int, 2> levels, Searcher& searcher, uint64_t seed) {
  Position position(Rules{variant});
  while (!position.over()) {
    position.Play(ChooseMove(searcher, position, levels[Index(position.turn())], {.seed = seed}));
  }
  if (position.outcome() == Outcome::kDrawn) return 1;
  return position.outcome() == Outcome::kXWon ? 2 : 0;
}

void MeasureLevels(Variant variant, const char* name) {
  for (int level = 2; level <= kMaxLevel; ++level) {
    // Ultimate's top level thinks for a hundred times as long as the next.
    const bool is_slow = variant == Variant::kUltimate && level == kMaxLevel;
    const int pairs = std::max(absl::GetFlag(FLAGS_count) / (is_slow ? 10 : 1), 1);
    std::atomic<int> half_points = 0;
    const auto play_a_pair = [&](Searcher& searcher, Random& random) {
      half_points += PlayLevels(variant, {level, level - 1}, searcher, random.Next());
      half_points += 2 - PlayLevels(variant, {level - 1, level}, searcher, random.Next());
    };
    Repeat(level, play_a_pair, pairs);
    // One draw is added, so that a clean sweep still gives a number.
    const double score = (half_points + 1.0) / (4 * pairs + 2);
    absl::PrintF("%s level %d scores %.3f in %d games, and leads by %.0f\n", name, level, score,
                 2 * pairs, 400 * std::log10(score / (1 - score)));
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace tictactoe

int main(int argc, char** argv) {
  using Words = std::vector<std::string>;
  const Words words = tictactoe::ReadCommandLine(tictactoe::kProgram, argc, argv);
  if (words == Words{"proofs"}) {
    tictactoe::MeasureProofs();
  } else if (words == Words{"scores"}) {
    tictactoe::MeasureScores();
  } else if (words == Words{"levels"}) {
    tictactoe::MeasureLevels(tictactoe::Variant::kClassic, "classic");
    tictactoe::MeasureLevels(tictactoe::Variant::kUltimate, "ultimate");
  } else {
    std::cerr << "Expected proofs, scores or levels. See --help.\n";
    return 1;
  }
}
