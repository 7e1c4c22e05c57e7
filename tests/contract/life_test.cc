// Invitations, clocks, listing, deletion and expiry.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

class Life : public ServerTest {
 protected:
  Life() : ServerTest({"--log_level=debug"}) {}
};

TEST_F(Life, EightRacingJoinsSeatOnePlayer) {
  const auto created = api_.Create("o {open: true}");
  const std::string id = created->game().id();
  EXPECT_EQ(created->o_token(), "");
  EXPECT_EQ(api_.Move(id, created->x_token(), 5).outcome, "FAILED_PRECONDITION/GAME_NOT_STARTED");
  const auto joins = Race(8, [&](int i) {
    return api_.Join(id, created->o_invitation(), "name: '" + std::to_string(i) + "'");
  });
  EXPECT_EQ(std::ranges::count(joins, "FAILED_PRECONDITION/SEAT_TAKEN", &Verdict::outcome), 7);
  const auto seated = std::ranges::find(joins, "OK", &Verdict::outcome);
  ASSERT_NE(seated, joins.end());
  EXPECT_EQ((*seated)->mark(), v1::MARK_O);
  EXPECT_EQ(api_.Move(id, created->x_token(), 5)->game().o().name(),
            std::to_string(seated - joins.begin()));
  EXPECT_EQ(api_.Move(id, created->o_invitation(), 1).outcome, "PERMISSION_DENIED/BAD_TOKEN");
  EXPECT_EQ(api_.Resign(id, created->o_invitation()).outcome, "PERMISSION_DENIED/BAD_TOKEN");
  EXPECT_EQ(api_.Move(id, (*seated)->seat_token(), 1).outcome, "OK");
}

TEST_F(Life, AnOwnerReachesOnlyItsOwnGames) {
  const auto mine = api_.Create();
  const auto theirs = api_.Create();
  const auto listed = api_.List("owner_token: '" + mine->owner_token() + "'");
  ASSERT_EQ(listed->games_size(), 1);
  EXPECT_EQ(listed->games(0).id(), mine->game().id());
  EXPECT_EQ(api_.List("").outcome, "PERMISSION_DENIED/BAD_TOKEN");
  for (const std::string& token : {mine->owner_token(), theirs->x_token(), std::string()})
    EXPECT_EQ(api_.Delete(theirs->game().id(), token).outcome, "PERMISSION_DENIED/BAD_TOKEN");
  for (const char* bad : {"page_token: 'x'", "page_size: -1", "states: 9"})
    EXPECT_EQ(api_.List(kOwner + bad).outcome, "INVALID_ARGUMENT/INVALID_FIELD");
}

TEST_F(Life, NoSecretReachesTheFileOrTheLog) {
  const auto created = api_.Create(kOwner + "request_id: 'r' x {name: 'Findable'} o {open: true}");
  const std::string id = created->game().id();
  const std::string guest = api_.Join(id, created->o_invitation())->seat_token();
  const Words secrets = {created->owner_token(), created->x_token(), created->o_invitation(),
                         guest};
  std::string seen;
  for (const std::string& secret : secrets) {
    seen += api_.Move(id, secret, 5).message + api_.Get(secret).message;
    seen += api_.Join(id, secret, "seat_token: '" + secret + "'").message;
  }
  seen += api_.Get(id)->SerializeAsString() + Contents(file_ + "-wal");
  server_.Stop(SIGTERM);
  const std::string file = Contents(file_);
  ASSERT_THAT(file, HasSubstr("Findable"));
  ASSERT_THAT(server_.process().output(), HasSubstr("MakeMove"));
  seen += file + server_.process().output() + Execute({"sqlite3", file_, ".dump"}).output;
  for (const std::string& secret : secrets) EXPECT_EQ(CountOf(seen, secret), 0) << secret;
}

TEST_F(Life, AnOrganiserCollectsAHundredResults) {
  const std::string round = kOwner + "labels {key: 'round' value: '1'} ";
  api_.Create(kOwner + "labels {key: 'round' value: '2'}");
  for (int i = 0; i < 100; ++i) {
    const auto created = api_.Create(round + "x {open: true} o {open: true}");
    const std::string id = created->game().id();
    const std::string x = api_.Join(id, created->x_invitation())->seat_token();
    const std::string o = api_.Join(id, created->o_invitation())->seat_token();
    if (i >= 10) api_.Resign(id, i % 3 == 0 ? x : o);
  }
  std::map<v1::Mark, int> wins;
  std::string token;
  do {
    const auto page =
        api_.List(round + "states: GAME_STATE_FINISHED page_size: 7 page_token: '" + token + "'");
    for (const v1::Game& game : page->games()) ++wins[game.winner()];
    token = page->next_page_token();
  } while (!token.empty());
  EXPECT_THAT(wins, ElementsAre(std::pair(v1::MARK_X, 60), std::pair(v1::MARK_O, 30)));
  EXPECT_EQ(api_.List(kOwner)->games_size(), 50);
}

TEST_F(Life, AClockThatForgivesNothingEndsTheGameAcrossARestart) {
  const auto created =
      api_.Create("time_control {per_move {nanos: 300000000} forgive_outages: false}");
  const std::string id = created->game().id();
  Restart(SIGKILL);
  const auto last = api_.Watch(id, 2)->Read();
  ASSERT_TRUE(last);
  EXPECT_EQ(last->event().timed_out().mark(), v1::MARK_X);
  EXPECT_EQ(last->event().time().DebugString(), created->game().turn_deadline().DebugString());
  EXPECT_EQ(api_.Move(id, created->x_token(), 5).outcome, "FAILED_PRECONDITION/GAME_OVER");
}

TEST(Expiry, RemovesAnIdleGameAndEndsItsWatch) {
  const Server server({"--retention=200ms"});
  const Api api(server.address());
  const std::string clocked = api.Create("time_control {initial {seconds: 600}}")->game().id();
  EXPECT_EQ(api.Watch(api.Create()->game().id())->Finish(), "NOT_FOUND/GAME_NOT_FOUND");
  EXPECT_EQ(api.Get(clocked).outcome, "OK");
}

}  // namespace
}  // namespace tictactoe::testing
