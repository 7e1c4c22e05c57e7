// WatchFeed, on the real stores.
#include "tests/support/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {
namespace {

const std::string kFeedGame = kOwner + "feed: true ";
const std::string kExpired = "OUT_OF_RANGE/CURSOR_EXPIRED";

std::string From(const v1::WatchFeedResponse& message) {
  return kOwner + "cursor: '" + message.cursor() + "'";
}

v1::WatchFeedResponse NextEntry(FeedStream& feed) {
  while (true) {
    v1::WatchFeedResponse message = feed.Read().value();
    if (!message.has_heartbeat()) return message;
  }
}

class Feed : public ServerTest {
 protected:
  Feed() : ServerTest({"--heartbeat_interval=50ms"}) {}
};

TEST_F(Feed, HoldsEachVersionAndThenTheRemovalAndSurvivesARestartAndACopy) {
  api_.Create(kOwner);
  api_.Create("feed: true");
  const auto made = api_.Create(kFeedGame);
  const v1::WatchFeedResponse created = NextEntry(*api_.Feed(kOwner));
  EXPECT_EQ(created.game().id(), made->game().id());
  const int last = PlayOn(api_, made.response).version();
  api_.Delete(made->game().id(), made->owner_token());
  const auto expect_the_rest = [&](const Api& api) {
    const auto feed = api.Feed(From(created));
    for (int version = 2; version <= last; ++version) {
      const v1::WatchFeedResponse message = NextEntry(*feed);
      EXPECT_EQ(message.game().next_move_number(), version);
      EXPECT_EQ(message.event().version(), version);
    }
    const v1::WatchFeedResponse removal = NextEntry(*feed);
    EXPECT_EQ(removal.removed_game_id(), made->game().id());
    EXPECT_EQ(feed->Read().value().cursor(), removal.cursor());
  };
  Restart(SIGKILL);
  expect_the_rest(api_);

  server_.Stop(SIGTERM);
  const std::string url = Postgres::Shared().Url(Postgres::Shared().NewDatabase());
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(Execute({Binary("tictactoe-server"), "--store=sqlite:" + file_, "copy", url}).code,
              0);
  }
  const Server moved({"--store=" + url, "--heartbeat_interval=50ms"});
  expect_the_rest(Api(moved.address()));
}

TEST_F(Feed, StartsFromNowFiltersByLabelAndRefusesBadRequests) {
  const std::string label = "labels {key: 'round' value: '2'} ";
  api_.Create(kFeedGame + label);
  const auto feed = api_.Feed(kOwner + label + "from_now: true");
  const v1::WatchFeedResponse start = feed->Read().value();
  EXPECT_TRUE(start.heartbeat().has_server_time());
  api_.Create(kFeedGame);
  const std::string wanted = api_.Create(kFeedGame + label)->game().id();
  EXPECT_EQ(NextEntry(*feed).game().id(), wanted);

  EXPECT_EQ(api_.Feed("")->Finish(), "PERMISSION_DENIED/BAD_TOKEN");
  EXPECT_EQ(api_.Feed(kOwner + "cursor: 'what'")->Finish(), "INVALID_ARGUMENT/INVALID_FIELD");
  EXPECT_EQ(api_.Feed("owner_token: 'another' cursor: '" + start.cursor() + "'")->Finish(),
            kExpired);
  server_.process().Signal(SIGTERM);
  EXPECT_EQ(feed->Finish(), "UNAVAILABLE/SHUTTING_DOWN");
}

TEST(FeedRetention, TrimsOldEntriesButNotAQuietReadersPlace) {
  const Server server({"--feed_retention=1s", "--poll_interval=20ms", "--heartbeat_interval=20ms"});
  const Api api(server.address());
  const v1::WatchFeedResponse empty = api.Feed(kOwner)->Read().value();
  api.Create(kFeedGame);
  const v1::WatchFeedResponse newest = api.Feed(kOwner + "from_now: true")->Read().value();
  EXPECT_TRUE(Eventually([&] { return !api.Feed(From(empty))->Read(); }));
  EXPECT_EQ(api.Feed(From(empty))->Finish(), kExpired);
  for (const std::string& request : {kOwner, From(newest)}) {
    EXPECT_EQ(api.Feed(request)->Read().value().cursor(), newest.cursor());
  }
}

class SharedFeed : public ::testing::Test {
 protected:
  Postgres& postgres_ = Postgres::Shared();
  const std::string database_ = postgres_.NewDatabase();
  const std::string url_ = postgres_.Url(database_);
  const std::array<Server, 2> servers_ = {Server({"--store=" + url_}), Server({"--store=" + url_})};
  const Api api_{servers_[0].address()};
  const Api other_{servers_[1].address()};
};

// Sequence numbers would let the quick commit be read first, and the slow one never.
TEST_F(SharedFeed, ACommitThatIsSlowToEndIsNotPassedOver) {
  const auto slow = api_.Create(kFeedGame);
  const auto quick = api_.Create(kFeedGame);
  const auto feed = other_.Feed(kOwner + "from_now: true");
  ASSERT_TRUE(feed->Read());
  postgres_.Sql(database_,
                "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS "
                "'BEGIN PERFORM pg_sleep(1); RETURN NULL; END';"
                "CREATE CONSTRAINT TRIGGER dawdle AFTER UPDATE OF data ON games INITIALLY DEFERRED "
                "FOR EACH ROW WHEN (new.state = 2) EXECUTE FUNCTION dawdle()");
  const std::jthread resigner([&] { api_.Resign(slow->game().id(), slow->x_token()); });
  ASSERT_TRUE(Eventually([&] {
    return postgres_.Sql(database_,
                         "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") ==
           "1\n";
  }));
  EXPECT_EQ(other_.Move(quick->game().id(), quick->x_token(), 5).outcome, "OK");
  EXPECT_EQ(NextEntry(*feed).game().id(), slow->game().id());
  EXPECT_EQ(NextEntry(*feed).game().id(), quick->game().id());
}

TEST_F(SharedFeed, AfterARestoreAnOldCursorExpiresThoughNewPlayHasPassedIt) {
  const Scratch folder;
  const auto made = api_.Create(kFeedGame);
  ASSERT_EQ(Execute({Postgres::Tool("pg_dump"), "--clean", "--file=" + folder / "dump", url_}).code,
            0);
  PlayOn(api_, made.response, 2);
  auto feed = other_.Feed(kOwner);
  const std::array seen = {NextEntry(*feed), NextEntry(*feed), NextEntry(*feed)};
  feed.reset();

  const Words restore = {Postgres::Tool("psql"), "-Xq1", "-vON_ERROR_STOP=1",
                         "--file=" + folder / "dump", url_};
  ASSERT_TRUE(Eventually([&] { return Execute(restore).code == 0; }));
  ASSERT_TRUE(Eventually([&] { return other_.Feed(From(seen[2]))->Finish() == kExpired; }));
  // The very same moves, and more.
  ASSERT_TRUE(Eventually([&] { return api_.MoveOn(made.response, made->game()).outcome == "OK"; }));
  PlayOn(api_, made.response, 4);
  EXPECT_EQ(other_.Feed(From(seen[2]))->Finish(), kExpired);
  EXPECT_EQ(NextEntry(*other_.Feed(From(seen[0]))).game().version(), 2);
}

TEST_F(SharedFeed, ADamagedGameIsNamedAndHoldsUpNoOther) {
  const std::string damaged = api_.Create(kFeedGame)->game().id();
  postgres_.Sql(database_, "UPDATE games SET data = substr(data, 1, 20)");
  const std::string whole = api_.Create(kFeedGame)->game().id();
  const auto feed = other_.Feed(kOwner);
  EXPECT_EQ(NextEntry(*feed).damaged_game_id(), damaged);
  EXPECT_EQ(NextEntry(*feed).game().id(), whole);
  EXPECT_EQ(api_.Delete(damaged, "the-first-owners-token").outcome, "OK");
  EXPECT_EQ(NextEntry(*feed).removed_game_id(), damaged);
}

TEST_F(SharedFeed, ARowThatIsLetGoInTheMidstOfACommitLeavesNoGap) {
  const auto made = api_.Create(kFeedGame);
  // The holder is ended just after a commit has passed over the game's entry.
  postgres_.Sql(
      database_,
      "CREATE FUNCTION let_go() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
      "PERFORM pg_terminate_backend(pid, 1000) FROM pg_stat_activity WHERE datname = "
      "current_database() AND application_name = 'psql' AND NOT EXISTS (SELECT FROM added);"
      "RETURN NULL; END $$;"
      "CREATE TRIGGER let_go AFTER INSERT ON feed_entries REFERENCING NEW TABLE AS added "
      "FOR EACH STATEMENT EXECUTE FUNCTION let_go()");
  Process holder({Postgres::Tool("psql"), "-X", url_});
  holder.Send("BEGIN; SELECT 1 FROM games FOR UPDATE;\n");
  ASSERT_TRUE(holder.ReadUntil("(1 row)"));
  const int last = PlayOn(api_, made.response).version();
  api_.Delete(made->game().id(), made->owner_token());
  const auto feed = other_.Feed(kOwner);
  for (int version = 1; version <= last; ++version)
    ASSERT_EQ(NextEntry(*feed).game().version(), version);
  EXPECT_EQ(NextEntry(*feed).removed_game_id(), made->game().id());
}

TEST_F(SharedFeed, ALockedFeedHoldsUpOnlyItsOwnGames) {
  const auto locked = api_.Create(kFeedGame);
  Process holder({Postgres::Tool("psql"), "-X", url_});
  holder.Send("BEGIN; SELECT 1 FROM feeds FOR UPDATE;\n");
  ASSERT_TRUE(holder.ReadUntil("(1 row)"));
  std::string outcome;
  std::jthread mover([&] { outcome = api_.MoveOn(locked.response, locked->game()).outcome; });
  for (const char* request : {"", "feed: true"}) {
    EXPECT_EQ(PlayOn(api_, api_.Create(request).response, 3).version(), 4);
  }
  holder.Send("COMMIT;\n");
  mover.join();
  EXPECT_EQ(outcome, "OK");
}

}  // namespace
}  // namespace tictactoe::testing
