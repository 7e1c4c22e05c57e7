// What the hub does when the store goes back, what watchers share, and how streams end.
#include "service/api/event_cache.h"
#include "service/rpc/ending_streams.h"
#include "service/watch/hub.h"
#include "tests/service/games.h"

namespace tictactoe::service {
namespace {

using ::testing::ElementsAre;

class HubTest : public ::testing::Test {
 protected:
  // The game after those cells, whose moves are dated from `second` on.
  GamePtr After(const GamePtr& game, std::initializer_list<int> cells, int second) const {
    Game next = *game;
    for (const int cell : cells) {
      next =
          Then(next, MakeMove{next.position().turn(), 0, cell}, kStart + absl::Seconds(second++));
    }
    return Share(next);
  }

  Hub::Cursor& Watch(const GamePtr& loaded, int from_version) {
    Hub::Cursor& cursor = cursors_.emplace_back(hub_);
    EXPECT_TRUE(cursor.Open(loaded->id()).ok());
    EXPECT_TRUE(cursor.Start(loaded, from_version).ok());
    return cursor;
  }

  // All that it has to give without waiting: each version's last cell, and then any refusal.
  std::vector<std::string> Drain(Hub::Cursor& cursor) const {
    std::vector<std::string> given;
    while (true) {
      const Hub::Cursor::Next next(cursor, call_, kNever);
      if (!next.await_ready()) return given;
      const absl::StatusOr<Hub::Cursor::Version> version = next.await_resume();
      if (!version.ok()) {
        given.push_back(ReasonName(version.status()));
        return given;
      }
      given.push_back(std::to_string(version->newest->events()[version->number - 1].move.cell));
    }
  }

  const Clock clock_{};
  Loops loops_{clock_};
  Hub hub_{loops_};
  std::list<Hub::Cursor> cursors_;
  const Call call_;
  const GamePtr backed_up_ = After(Share(NewGame()), {5}, 1);
  const GamePtr lost_ = After(backed_up_, {1, 2}, 2);
};

TEST_F(HubTest, AnOlderVersionThatIsOnlyLateIsIgnored) {
  Hub::Cursor& cursor = Watch(backed_up_, 2);
  const GamePtr known_before_the_load = hub_.Newest(lost_->id());
  hub_.Publish(lost_);
  EXPECT_THAT(Drain(cursor), ElementsAre("5", "1", "2"));
  hub_.Publish(backed_up_);
  hub_.Publish(backed_up_, known_before_the_load);
  EXPECT_THAT(Drain(cursor), ElementsAre());
  EXPECT_EQ(hub_.Newest(lost_->id()), lost_);
}

TEST_F(HubTest, ALoadThatIsOlderThanWhatWasKnownBeforeItEndsOnlyTheCursorsAheadOfIt) {
  Hub::Cursor& ahead = Watch(lost_, 2);
  Hub::Cursor& behind = Watch(lost_, 2);
  EXPECT_THAT(Drain(ahead), ElementsAre("5", "1", "2"));
  hub_.Publish(backed_up_, lost_);
  hub_.Publish(After(backed_up_, {9, 8, 7}, 10));
  EXPECT_THAT(Drain(ahead), ElementsAre("VERSION_AHEAD"));
  EXPECT_THAT(Drain(behind), ElementsAre("5", "9", "8", "7"));
}

TEST_F(HubTest, AnotherHistoryIsSeenEvenIfItIsLongerAndHasTheSameMoves) {
  Hub::Cursor& ahead = Watch(lost_, 4);
  EXPECT_THAT(Drain(ahead), ElementsAre("2"));
  hub_.Publish(After(backed_up_, {1, 2, 3}, 10));
  EXPECT_THAT(Drain(ahead), ElementsAre("VERSION_AHEAD"));
}

TEST_F(HubTest, ANewWatchersLoadShowsARestore) {
  Hub::Cursor& ahead = Watch(lost_, 4);
  Drain(ahead);
  EXPECT_THAT(Drain(Watch(backed_up_, 0)), ElementsAre("5"));
  EXPECT_THAT(Drain(ahead), ElementsAre("VERSION_AHEAD"));
}

TEST_F(HubTest, ALoadFromBeforeARestoreThatIsKnownDoesNotUndoLaterPlay) {
  Hub::Cursor& cursor = Watch(lost_, 2);
  hub_.Publish(After(backed_up_, {9, 8, 7}, 10));
  EXPECT_THAT(Drain(cursor), ElementsAre("5", "9", "8", "7"));
  hub_.Publish(backed_up_, lost_);
  EXPECT_THAT(Drain(cursor), ElementsAre());
}

TEST(EventCache, AVersionIsEncodedOnceForEachTransport) {
  const Encoder binary = [](const google::protobuf::Message& one) {
    return one.SerializeAsString();
  };
  const Encoder text = [](const google::protobuf::Message& one) { return one.DebugString(); };
  const Game game = NewGame();
  EventCache cache;
  const std::array first = {cache.Encode(game, 1, binary), cache.Encode(game, 1, text)};
  EXPECT_NE(*first[0], *first[1]);
  EXPECT_EQ(cache.Encode(game, 1, binary), first[0]);
  EXPECT_EQ(cache.Encode(game, 1, text), first[1]);
}

TEST(EndingStreams, APeerWithManyUnfreedWaitsInOrderAndHoldsUpNoOther) {
  EndingStreams ending;
  std::vector<int> finished;
  const auto end = [&](const std::string& peer, int stream) {
    ending.End(peer, [&finished, stream] { finished.push_back(stream); });
  };
  for (int i = 0; i < EndingStreams::kMostForAPeer; ++i) end("flood", 0);
  EXPECT_EQ(std::exchange(finished, {}).size(), EndingStreams::kMostForAPeer);
  end("flood", 1);
  end("flood", 2);
  end("other", 3);
  EXPECT_THAT(finished, ElementsAre(3));
  ending.Freed("other");
  ending.Freed("flood");
  EXPECT_THAT(finished, ElementsAre(3, 1));
  for (int i = 0; i <= EndingStreams::kMostForAPeer; ++i) ending.Freed("flood");
  end("flood", 4);
  EXPECT_THAT(finished, ElementsAre(3, 1, 2, 4));
}

}  // namespace
}  // namespace tictactoe::service
