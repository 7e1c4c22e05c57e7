// Which seeks of a pool are paired.
#include "service/lobby/seek.h"

#include "gmock/gmock.h"

namespace tictactoe::service {
namespace {

using Places = std::vector<std::pair<size_t, size_t>>;

// Each is another player's, and was made a millisecond after the last.
std::vector<Seek> SeeksRated(const std::vector<int>& ratings) {
  std::vector<Seek> seeks;
  for (const int rating : ratings) {
    const GameId id = {{static_cast<uint8_t>(seeks.size())}};
    seeks.push_back({.id = id,
                     .player = id,
                     .rating = rating,
                     .created = absl::FromUnixMillis(std::ssize(seeks))});
  }
  return seeks;
}

TEST(Seeks, TheNearestArePairedFirstAndOthersAsTheyWait) {
  const std::vector<Seek> seeks = SeeksRated({1000, 1450, 1500, 1600});
  EXPECT_EQ(PairSeeks(seeks, absl::FromUnixSeconds(3)), (Places{{1, 2}}));
  EXPECT_EQ(PairSeeks(seeks, absl::FromUnixSeconds(4)), (Places{{1, 2}, {0, 3}}));
}

TEST(Seeks, AmongEqualsTheNewestWaits) {
  EXPECT_EQ(PairSeeks(SeeksRated({1500, 1500, 1500}), absl::UnixEpoch()), (Places{{0, 1}}));
}

TEST(Seeks, APlayerIsPairedOnceAndNotWithThemselves) {
  std::vector<Seek> seeks = SeeksRated({1500, 1500, 1500, 1600});
  seeks[1].player = seeks[2].player = seeks[0].player;
  EXPECT_EQ(PairSeeks(seeks, absl::UnixEpoch()), (Places{{0, 3}}));
}

}  // namespace
}  // namespace tictactoe::service
