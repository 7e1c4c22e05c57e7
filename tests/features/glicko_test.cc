// The ratings' arithmetic. tests/web/ratings.test.js holds the server to another implementation.
#include "service/game/glicko.h"

#include <array>

#include "gmock/gmock.h"

namespace tictactoe::service {
namespace {

// From "Example of the Glicko-2 system", by Mark Glickman, who rounds at each step.
TEST(Glicko, GivesTheResultOfGlickmansWorkedExample) {
  const std::array<RatedResult, 3> games = {{{1400, 30, 1}, {1550, 100, 0}, {1700, 300, 0}}};
  const Strength after = AfterGames({1500, 200, 0.06}, games);
  EXPECT_NEAR(after.value, 1464.06, 0.01);
  EXPECT_NEAR(after.deviation, 151.52, 0.01);
  EXPECT_NEAR(after.volatility, 0.05999, 0.00001);
}

TEST(Glicko, StaysWithinBoundsThroughTheGreatestUpsets) {
  Strength strength;
  for (int game = 0; game < 20'000; ++game) {
    const RatedResult upset = game % 2 == 0 ? RatedResult{2700, 50, 1} : RatedResult{900, 50, 0};
    strength = AfterGames(strength, {&upset, 1});
    ASSERT_TRUE(strength.value > 0 && strength.value < 4000) << game << ": " << strength.value;
    ASSERT_LE(strength.deviation, 350);
    ASSERT_LT(strength.volatility, 1);
  }
}

}  // namespace
}  // namespace tictactoe::service
