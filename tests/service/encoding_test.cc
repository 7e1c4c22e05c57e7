// The bytes in which games and page tokens are kept.
#include "service/store/encoding.h"

#include "service/store/listings.h"
#include "tests/service/store_fixture.h"

namespace tictactoe::service {
namespace {

TEST(Encoding, ANewerFormatAndDamageAreRefused) {
  std::string bytes = EncodeGame(Then(NewGame(), MakeMove{kXSecret, 0, 5}));
  for (size_t size = 0; size < 120; ++size) EXPECT_FALSE(DecodeGame(bytes.substr(0, size)).ok());
  EXPECT_FALSE(DecodeGame(bytes.substr(0, bytes.size() - 1)).ok());
  bytes.erase(2, 6);  // The checksum, which would show that the format has been tampered with.
  bytes[1] = kNewestFormat + 1;
  EXPECT_THAT(std::string(DecodeGame(bytes).status().message()), ::testing::HasSubstr("newer"));
}

TEST(Encoding, OnlyAGameThatTheLastReleaseWouldMisjudgeIsInFormatThree) {
  const auto format = [](const Game& game) { return EncodeGame(game)[1]; };
  const TimeControl chosen = {
      .per_move = absl::Seconds(9), .forgive_outages = true, .forgiveness_stated = true};
  for (const Settings& settings : std::vector<Settings>{
           {.seats = {Seat{"X"}, Seat{"O", true, 0, true}}},
           {.time_control = {.first_move = absl::Seconds(1), .forgiveness_stated = true}},
           {.time_control = chosen},
           {.allow = {.abort = true}},
           {.join_timeout = absl::Seconds(1)},
           {.feed = true}}) {
    const Game game = NewGame(settings, kStart, "request");
    EXPECT_EQ(format(game), 2);
    EXPECT_EQ(DecodeGame(EncodeGame(game)).value()->settings(), settings);
  }

  const Settings left_unset = {
      .time_control = {.per_move = absl::Seconds(9), .forgive_outages = true}};
  EXPECT_EQ(format(NewGame(left_unset)), 2);
  EXPECT_EQ(format(NewGame(left_unset, kStart, "request")), 3);
  const Game waiting = NewGame({.seats = {Seat{"X"}, Seat{"O", true}},
                                .time_control = chosen,
                                .join_timeout = absl::Seconds(5)});
  const Outage outage = {kStart + absl::Seconds(1), kStart + absl::Seconds(61)};
  const Game extended = Decide(waiting, CheckClock(), outage.ended, {&outage, 1}).next.value();
  EXPECT_EQ(format(extended), 3);
  EXPECT_EQ(DecodeGame(EncodeGame(extended)).value()->join_deadline(), kStart + absl::Seconds(65));
}

TEST(Encoding, EveryFlippedBitAndEveryCutIsDamage) {
  const Game game = Then(NewGame({.labels = {{"k", "v"}}}), MakeMove{kXSecret, 0, 5});
  const std::string bytes = EncodeGame(game);
  for (size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    std::string flipped = bytes;
    flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
    EXPECT_TRUE(absl::IsDataLoss(DecodeGame(flipped).status())) << bit;
    EXPECT_TRUE(absl::IsDataLoss(DecodeGame(bytes.substr(0, bit / 8)).status())) << bit;
  }
}

TEST(PageToken, AnyChangeIsRefused) {
  const std::string token = WritePageToken({123456, GameId{{1, 2, 3}}});
  ASSERT_TRUE(ReadPageToken(token));
  for (size_t i = 0; i < token.size(); ++i) {
    std::string changed = token;
    changed[i] = changed[i] == '1' ? '2' : '1';
    EXPECT_FALSE(ReadPageToken(changed)) << changed;
    EXPECT_FALSE(ReadPageToken(token.substr(0, i)));
  }
}

}  // namespace
}  // namespace tictactoe::service
