// What is left of a deleted game, and for whom.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

const std::string kNamed = "x {name: 'Dora Deleted'} labels {key: 'club' value: 'Dora Deleted'} ";
const std::string kGone = "NOT_FOUND/GAME_NOT_FOUND";

class Deletion : public ServerTest {
 protected:
  Deletion() : ServerTest({"--poll_interval=20ms", "--feed_retention=2s"}) {}

  std::string PlayAndDelete(const std::string& request) const {
    const auto made = api_.Create(request);
    PlayOn(api_, made.response, 2);
    EXPECT_EQ(api_.Delete(made->game().id(), made->owner_token()).outcome, "OK");
    return made->game().id();
  }

  std::string Sql(const std::string& query) const {
    return Execute({"sqlite3", "-readonly", "-cmd", ".timeout 5000", file_, query}).output;
  }
};

TEST_F(Deletion, AWatcherWhoIsBehindIsSentTheMovesWithoutNamesOrLabels) {
  for (const char* feed : {"", "feed: true"}) {
    const std::string id = PlayAndDelete(kOwner + kNamed + feed);
    for (const bool wait_for_game : {false, true}) {
      const auto watch = api_.Watch(id, 2, wait_for_game);
      for (const int version : {2, 3}) {
        const v1::WatchGameResponse message = watch->Read().value();
        EXPECT_EQ(message.game().version(), version);
        EXPECT_THAT(message.DebugString(), Not(HasSubstr("Dora")));
      }
      EXPECT_EQ(watch->Finish(), kGone);
    }
  }
  EXPECT_EQ(api_.Feed(kOwner)->Read().value().game().x().name(), "Dora Deleted");
}

TEST_F(Deletion, AfterTwoHoursAWatcherIsSentNothing) {
  REQUIRE_TOOL("faketime");
  const std::string id = PlayAndDelete(kNamed + "feed: true");
  server_.set_environment(SkewedClockEnvironment("+121m"));
  Restart(SIGTERM);
  const auto watch = api_.Watch(id, 2);
  EXPECT_THAT(watch->ReadVersions(), ElementsAre());
  EXPECT_EQ(watch->Finish(), kGone);
}

TEST_F(Deletion, NoNameStaysInTheFilesOrInANewBackup) {
  for (const char* feed : {"", "feed: true"}) PlayAndDelete(kNamed + feed);
  // As two hours would.
  const auto outlive_tombstones = [&] {
    Execute({"sqlite3", "-cmd", ".timeout 5000", file_,
             "UPDATE tombstones SET kept_until = 0 WHERE NOT EXISTS (SELECT 1 FROM feed_entries)"});
    return Sql("SELECT count(*) FROM tombstones") == "0\n";
  };
  ASSERT_TRUE(Eventually(outlive_tombstones));
  EXPECT_TRUE(Eventually([&] {
    return Execute({"grep", "-r", "Dora", folder_.path()}).code == 1;
  }));
  const std::string backup = folder_ / "backup.db";
  ASSERT_EQ(Execute({Binary("tictactoe-server"), "--store=sqlite:" + file_, "backup", backup}).code,
            0);
  EXPECT_THAT(Contents(backup), Not(HasSubstr("Dora")));
}

TEST_F(Deletion, AFeedIsForgottenOnceItHasNoGameEntryOrReader) {
  for (int i = 0; i < 20; ++i) PlayAndDelete("feed: true");
  api_.Create("feed: true");
  EXPECT_TRUE(Eventually([&] { return Sql("SELECT count(*) FROM feeds") == "1\n"; }));
  EXPECT_TRUE(Eventually([&] { return Sql("SELECT count(*) FROM jobs") == "1\n"; }));
}

TEST(DeletionByAnAdmin, TakesTheRematchesAndLeavesNothingToFetch) {
  const Scratch folder;
  const std::string callers =
      R"({"callers": [{"name": "anonymous"}, {"name": "a", "keys": ["k"], "admin": true}]})";
  const Server server({"--callers_file=" + folder.Write("callers.json", callers)});
  const Api api(server.address());
  const auto made = api.Create(kAllowAll + kNamed);
  Words chain = {made->game().id()};
  while (chain.size() < 4) {
    api.Resign(chain.back(), made->x_token());
    api.Do("CreateRematch", chain.back(), As(made->x_token()));
    chain.push_back(api.Do("CreateRematch", chain.back(), As(made->o_token()))->game().id());
  }
  ASSERT_EQ(api.Delete(chain[1], made->owner_token()).outcome, "OK") << "a gap in the chain";
  EXPECT_EQ(Api(server.address(), {"Bearer k"}).Delete(chain[0], "").outcome, "OK");
  for (const std::string& id : chain) {
    EXPECT_EQ(api.Get(id).outcome, kGone);
    EXPECT_THAT(api.Watch(id, 2)->ReadVersions(), ElementsAre());
  }
}

}  // namespace
}  // namespace tictactoe::testing
