#include "service/game/glicko.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tictactoe::service {
namespace {

// Rating points in one unit of the scale on which the system computes.
constexpr double kScale = 400 / std::numbers::ln10;
// How quickly volatility may change. The paper calls it tau.
constexpr double kVolatilityChange = 0.5;
// The paper sets no bound. Without one, wins and losses on purpose make a rating swing ever wider.
constexpr double kMostVolatility = 0.1;

double Squared(double x) { return x * x; }

// The volatility that best explains `improvement`. The paper's equation is in the logarithm of its
// square, and is solved here by halving a range that must hold the root.
double NextVolatility(double volatility, double deviation, double variance, double improvement) {
  const double start = std::log(Squared(volatility));
  const double expected = Squared(deviation) + variance;
  const auto slope = [&](double x) {
    const double spread = expected + std::exp(x);
    return std::exp(x) * (Squared(improvement) - spread) / (2 * Squared(spread)) -
           (x - start) / Squared(kVolatilityChange);
  };
  double low = start - 1;
  double high = std::log(std::max(Squared(improvement) - expected, Squared(volatility)));
  while (high - low > 1e-9) {
    const double middle = (low + high) / 2;
    (slope(middle) > 0 ? low : high) = middle;
  }
  return std::min(std::exp(low / 2), kMostVolatility);
}

}  // namespace

Strength AfterGames(const Strength& before, std::span<const RatedResult> games) {
  double information = 0;
  double surprise = 0;
  for (const RatedResult& game : games) {
    const double weight =
        1 / std::sqrt(1 + 3 * Squared(game.deviation / kScale / std::numbers::pi));
    const double expected = 1 / (1 + std::exp(weight * (game.value - before.value) / kScale));
    information += Squared(weight) * expected * (1 - expected);
    surprise += weight * (game.score - expected);
  }
  const double deviation = before.deviation / kScale;
  const double volatility =
      NextVolatility(before.volatility, deviation, 1 / information, surprise / information);
  const double precision = 1 / (Squared(deviation) + Squared(volatility)) + information;
  return {.value = before.value + kScale * surprise / precision,
          .deviation = std::min(kScale / std::sqrt(precision), Strength().deviation),
          .volatility = volatility};
}

}  // namespace tictactoe::service
