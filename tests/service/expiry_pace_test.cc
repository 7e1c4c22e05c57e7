#include "service/play/expiry_pace.h"

#include <gtest/gtest.h>

namespace tictactoe::service {
namespace {

TEST(ExpiryPace, RestsOnlyWhilePeoplePlayAndItIsAheadOfNewGames) {
  const absl::Time now = absl::FromUnixSeconds(1'800'000'000);
  const absl::Duration taken = absl::Milliseconds(2);
  ExpiryPace pace(64);
  EXPECT_EQ(pace.PauseAfter(64, taken, now), absl::ZeroDuration());

  for (int i = 0; i < 6400; ++i) pace.NoteChange(now, /*made_a_game=*/true);
  for (int i = 0; i < 100; ++i) ASSERT_EQ(pace.PauseAfter(64, taken, now), absl::ZeroDuration());
  EXPECT_GT(pace.PauseAfter(64, taken, now), 100 * taken);
  EXPECT_EQ(pace.PauseAfter(64, taken, now + absl::Seconds(2)), absl::ZeroDuration());

  for (int i = 0; i < 6400; ++i) pace.NoteChange(now, /*made_a_game=*/true);
  for (const int removed : {0, 64, 64}) pace.PauseAfter(removed, taken, now);
  EXPECT_GT(pace.PauseAfter(64, taken, now), 100 * taken) << "little is saved up with no backlog";
}

}  // namespace
}  // namespace tictactoe::service
