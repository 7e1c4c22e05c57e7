// What a caller and an operator get who set nothing.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

using Defaults = ServerTest;

TEST_F(Defaults, APlayedGameIsKeptForEverAndAnUnplayedOneForThirtyDays) {
  REQUIRE_TOOL("faketime");
  const v1::Game finished = PlayOn(api_, api_.Create().response);
  const v1::Game left = PlayOn(api_, api_.Create().response, 1);
  const v1::Game unplayed = api_.Create("opening: '5'")->game();
  EXPECT_FALSE(finished.has_expire_time() || left.has_expire_time());
  EXPECT_EQ(unplayed.expire_time().seconds() - unplayed.create_time().seconds(), 30 * 24 * 3600);

  PassAYear(server_);
  api_ = Api(server_.address());
  EXPECT_TRUE(Eventually([&] { return api_.Get(unplayed.id()).outcome != "OK"; }));
  for (const v1::Game& game : {finished, left}) {
    EXPECT_EQ(api_.Get(game.id())->game().DebugString(), game.DebugString());
  }
}

TEST_F(Defaults, ARestartCostsAPlayerNoTimeAndAGuestNone) {
  const auto timed = api_.Create("time_control {per_move {seconds: 600}}");
  const auto waiting = api_.Create("o {open: true} join_timeout {seconds: 600}");
  EXPECT_TRUE(timed->game().time_control().forgive_outages());
  Restart(SIGKILL);
  for (const v1::Game& game : {timed->game(), waiting->game()}) {
    EXPECT_TRUE(api_.Watch(game.id(), 2)->Read().value().event().has_time_added());
  }
}

TEST_F(Defaults, ARequestIdThatComesWithAnyOtherSettingIsRefused) {
  const std::string plain = kOwner + "request_id: 'r' ";
  const std::string id = api_.Create(plain)->game().id();
  for (const char* more : {"feed: true allow {draw: true}", "feed: true", "allow {abort: true}",
                           "o {open: true}", "time_control {first_move {seconds: 9}}"}) {
    EXPECT_EQ(api_.Create(plain + more).outcome, "INVALID_ARGUMENT/REQUEST_ID_REUSED") << more;
  }
  EXPECT_EQ(api_.Create(plain)->game().id(), id);

  const std::string timed = kOwner + "request_id: 't' time_control {initial {seconds: 600} ";
  const std::string timed_id = api_.Create(timed + "}")->game().id();
  EXPECT_EQ(api_.Create(timed + "forgive_outages: true}")->game().id(), timed_id);
  EXPECT_EQ(api_.Create(timed + "forgive_outages: false}").outcome,
            "INVALID_ARGUMENT/REQUEST_ID_REUSED");
}

TEST(OnePeer, IsAWholeNetworkOfIpv6) {
  const Scratch folder;
  const std::string callers = R"({"callers": [{"name": "anonymous", "maxWatchers": 1}]})";
  const Server server(
      {"--callers_file=" + folder.Write("callers.json", callers), "--trusted_proxies=127.0.0.0/8"});
  const auto watch_from = [&](const std::string& address) {
    return Api(server.address(), {.headers = {{"x-forwarded-for", address}}})
        .Watch(Api(server.address()).Create()->game().id());
  };
  const auto first = watch_from("2001:db8:0:1::1");
  ASSERT_TRUE(first->Read());
  EXPECT_EQ(watch_from("2001:db8:0:1:ffff::2")->Finish(), "RESOURCE_EXHAUSTED/LIMIT_REACHED");
  EXPECT_TRUE(watch_from("2001:db8:0:2::1")->Read());
}

}  // namespace
}  // namespace tictactoe::testing
