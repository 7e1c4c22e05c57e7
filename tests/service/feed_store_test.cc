// Feeds, on every kind of store.
#include "service/store/feed_pages.h"
#include "tests/service/store_fixture.h"

namespace tictactoe::service {
namespace {

class FeedStoreTest : public StoreTest {
 protected:
  bool Enter(Change change, int second = 0) {
    change.feed_time = kStart + absl::Seconds(second);
    if (!change.after) change.riders = Burial(*change.before).riders;
    return Commit(change);
  }

  // The versions that follow `after`, or -1 alone if that has expired.
  std::vector<int> VersionsAfter(const FeedMark& after) {
    const auto page = ReadFeedPage(*database_.slow_reader, feed_, after, 512, kAsStored);
    if (ReasonName(page.status()) == "CURSOR_EXPIRED") return {-1};
    std::vector<int> versions;
    for (const FeedItem& item : page.value()) {
      EXPECT_NE(item.game, nullptr);
      versions.push_back(item.entry.version);
    }
    return versions;
  }

  FeedEnds Ends() { return FindFeedEnds(db(), feed_).value(); }
  bool Trim(int second, int limit = 9) {
    return TrimFeeds(db(), kStart + absl::Seconds(second), limit).value();
  }

  const FeedId feed_ = FeedOf(kOwnerKey);
  const Game game_ = NewGame({.allow = {.rematch = true}, .feed = true}, kStart, "request");
  const Change move_ = Step(game_, FirstLegalMove(game_));
};

INSTANTIATE_TEST_SUITE_P(All, FeedStoreTest, ::testing::Values("memory", "sqlite", "postgres"),
                         [](const auto& one) { return one.param; });

TEST_P(FeedStoreTest, OnlyAChangeThatIsMadeIsEntered) {
  EXPECT_TRUE(Enter(Insertion(game_)));
  EXPECT_FALSE(Enter(Insertion(NewGame({.feed = true}, kStart, "request"))));
  EXPECT_TRUE(Enter(Insertion(NewGame({.feed = true}, kStart, "", Secret(4)))));
  EXPECT_TRUE(Enter(move_));
  EXPECT_FALSE(Enter(move_));
  EXPECT_FALSE(Enter(Removal(game_)));
  EXPECT_TRUE(Enter(Removal(*move_.after)));
  EXPECT_FALSE(Enter(Removal(*move_.after)));

  const Game rematch =
      DecideRematch(Then(game_, Resign{kXSecret}), kXSecret, NewGameId(), kStart).value();
  EXPECT_TRUE(Enter(Insertion(rematch)));
  EXPECT_FALSE(Enter(Insertion(rematch)));
  EXPECT_TRUE(Enter(Removal(rematch)));
  EXPECT_FALSE(Enter(Insertion(rematch)));
  EXPECT_EQ(VersionsAfter({}), (std::vector{1, 2, 0, 1, 0}));
}

TEST_P(FeedStoreTest, ACursorExpiresOnlyIfItWouldSkipSomething) {
  EXPECT_EQ(VersionsAfter(Ends().newest), std::vector<int>());
  Enter(Insertion(game_), 0);
  const FeedMark first = Ends().newest;
  Enter(move_, 5);
  const FeedMark second = Ends().newest;
  EXPECT_EQ(VersionsAfter({first.place, first.time + 1}), std::vector{-1});
  EXPECT_EQ(VersionsAfter({second.place + 1, second.time}), std::vector{-1});

  EXPECT_TRUE(Trim(3, /*limit=*/1));
  EXPECT_EQ(VersionsAfter({}), std::vector{-1});
  EXPECT_EQ(VersionsAfter(first), std::vector{2});
  EXPECT_FALSE(Trim(9));
  EXPECT_EQ(VersionsAfter(first), std::vector{-1});
  EXPECT_EQ(VersionsAfter(second), std::vector<int>());
  EXPECT_EQ(Ends().trimmed, second);
  EXPECT_EQ(Ends().newest, second);
}

TEST_P(FeedStoreTest, ARemovedGameIsKeptForAsLongAsItsEntries) {
  const absl::Time much_later = kStart + absl::Hours(1000);
  Enter(Insertion(game_));
  Enter(Removal(game_));
  ASSERT_TRUE(PurgeTombstones(db(), much_later).ok());
  EXPECT_EQ(VersionsAfter({}), (std::vector{1, 0}));
  Trim(1);
  ASSERT_TRUE(PurgeTombstones(db(), much_later).ok());
  EXPECT_EQ(LoadRemoved(game_), nullptr);
}

TEST(FeedCursor, ReadsOnlyWhatItWrote) {
  const FeedMark mark = {77, 1'800'000'000'000'000};
  EXPECT_EQ(ReadFeedCursor(WriteFeedCursor(mark)), mark);
  for (const char* text :
       {"", "f", "f1", "f1-", "g1-1", "f1-1-1", "f 1-1", "f1-fffffffffffffffff"}) {
    EXPECT_FALSE(ReadFeedCursor(text)) << text;
  }
}

}  // namespace
}  // namespace tictactoe::service
