#include "tests/support/fixture.h"
#include "tests/support/records.h"

namespace tictactoe::testing {
namespace {

using Watch = ServerTest;

TEST_F(Watch, WatchersThatJoinStallCancelAndResumeSeeEachVersionOnce) {
  const auto created = api_.Create("variant: VARIANT_ULTIMATE");
  const std::string id = created->game().id();
  const auto stalled = Api(server_.address()).Watch(id, 1);
  std::atomic<int> last = 0;
  const auto seen = Race(6, [&](int role) {
    std::vector<int> versions;
    if (role == 0) {
      last = PlayOn(api_, created.response).version();
      return api_.Watch(id, 1)->ReadVersions();
    }
    // Each of the others cancels after `role` messages, and resumes.
    for (bool finished = false; !finished && !HasFailure();) {
      const auto stream = api_.Watch(id, static_cast<int>(versions.size()) + 1);
      for (int i = 0; i < role && !finished; ++i) {
        const v1::WatchGameResponse message = stream->Read().value_or(v1::WatchGameResponse());
        versions.push_back(message.event().version());
        EXPECT_EQ(ReadRecord(message.game().record(), kUltimate).moves.size() + 1, versions.size());
        finished = message.game().state() != v1::GAME_STATE_IN_PROGRESS;
      }
    }
    return versions;
  });
  EXPECT_THAT(seen, ::testing::Each(Range(1, last)));
  EXPECT_EQ(stalled->ReadVersions(), Range(1, last));
  EXPECT_EQ(stalled->Finish(), "OK");
  EXPECT_TRUE(Eventually([&] { return server_.Metric("watchers") == 0; }));
}

TEST_F(Watch, StartsWhereItIsAsked) {
  const auto created = api_.Create();
  const std::string id = created->game().id();
  PlayOn(api_, created.response, 2);
  const auto now = api_.Watch(id);
  EXPECT_EQ(now->Read().value().event().moved().move_number(), 2);
  const auto next = api_.Watch(id, 4);
  EXPECT_EQ(api_.Watch(id, 5)->Finish(), "OUT_OF_RANGE/VERSION_AHEAD");
  EXPECT_EQ(api_.Watch(id, -1)->Finish(), "INVALID_ARGUMENT/INVALID_FIELD");
  EXPECT_EQ(api_.Watch(kNoGame)->Finish(), "NOT_FOUND/GAME_NOT_FOUND");
  api_.Resign(id, created->x_token());
  EXPECT_THAT(now->ReadVersions(), ElementsAre(4));
  EXPECT_THAT(next->ReadVersions(), ElementsAre(4));
  const auto after = api_.Watch(id, 5);
  EXPECT_FALSE(after->Read());
  EXPECT_EQ(after->Finish(), "OK");
}

TEST_F(Watch, DeletionEndsIt) {
  const auto created = api_.Create();
  const auto stream = api_.Watch(created->game().id());
  ASSERT_TRUE(stream->Read());
  api_.Delete(created->game().id(), created->owner_token());
  EXPECT_EQ(stream->Finish(), "NOT_FOUND/GAME_NOT_FOUND");
}

TEST_F(Watch, SigtermEndsItEvenIfItsReaderHasStalled) {
  const auto created = api_.Create("variant: VARIANT_ULTIMATE");
  const auto stalled = Api(server_.address()).Watch(created->game().id(), 1);
  PlayOn(api_, created.response, 30);
  const auto stream = api_.Watch(created->game().id());
  ASSERT_TRUE(stream->Read());
  server_.process().Signal(SIGTERM);
  EXPECT_EQ(stream->Finish(), "UNAVAILABLE/SHUTTING_DOWN");
  EXPECT_EQ(server_.process().Wait(), 0);
}

TEST(Heartbeat, CarriesTheLastVersionSent) {
  const Server server({"--heartbeat_interval=10ms"});
  const Api api(server.address());
  const auto stream = api.Watch(api.Create()->game().id());
  EXPECT_FALSE(stream->Read().value().has_heartbeat());
  for (int i = 0; i < 2; ++i) EXPECT_EQ(stream->Read().value().heartbeat().version(), 1);
}

}  // namespace
}  // namespace tictactoe::testing
