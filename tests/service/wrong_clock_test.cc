// A system clock that is wrong for a moment does no lasting harm.
#include "service/base/leap_guard.h"
#include "tests/service/core_fixture.h"

namespace tictactoe::service {
namespace {

struct SystemClock final : Clock {
  absl::Time Now() const override { return kStart + uptime + error; }
  absl::Duration Uptime() const override { return uptime; }

  absl::Duration uptime;
  absl::Duration error;
};

TEST(LeapGuard, PassesOverABriefLeapEitherWayAndFollowsOneThatLasts) {
  for (const absl::Duration leap : {absl::Hours(365 * 24), absl::Hours(-40 * 24)}) {
    SystemClock system;
    const LeapGuard guard(system, kStart);
    for (int second = 0; second < 10; ++second) {
      system.uptime = absl::Seconds(second);
      system.error = second >= 3 && second < 6 ? leap : absl::ZeroDuration();
      EXPECT_EQ(guard.Now(), kStart + system.uptime);
    }
    system.error = leap;
    EXPECT_NE(guard.Now(), system.Now());
    system.uptime += LeapGuard::kTimeToBelieve;
    EXPECT_EQ(guard.Now(), system.Now());
  }
}

TEST(LeapGuard, DoubtsAStartBeforeTheLastStopAndTakesBackOneLongAfter) {
  SystemClock system;
  system.error = absl::Hours(-40 * 24);
  EXPECT_EQ(LeapGuard(system, kStart).Now(), kStart);

  system.error = absl::Hours(365 * 24);
  const LeapGuard guard(system, kStart);
  EXPECT_EQ(guard.Now(), system.Now());
  system.error = absl::Seconds(3);
  EXPECT_EQ(guard.Now(), system.Now());
}

TEST_F(CoreTest, AGameThatAWrongClockDatedAYearAheadGetsItsDeadlineBack) {
  const Settings settings = {.time_control = {.per_move = absl::Seconds(10)}};
  const GamePtr game = Share(NewGame(settings, kStart + absl::Hours(365 * 24)));
  const Change insertion = {nullptr, game};
  ASSERT_TRUE(Launch(core_->store.committer.Commit(NewCall(), insertion)).get().value());
  Start();
  EXPECT_EQ(Do(game, FirstLegalMove(*game)).value()->deadline(), kStart + absl::Seconds(10));
}

}  // namespace
}  // namespace tictactoe::service
