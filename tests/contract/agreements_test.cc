// Offers, aborts, no-shows, rematches and the owner's calls, through the real server.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

class Agreements : public ServerTest {
 protected:
  Agreements() : ServerTest({"--heartbeat_interval=50ms"}) {}

  void Create(const std::string& request) {
    const auto created = api_.Create(kOwner + request);
    ASSERT_EQ(created.outcome, "OK") << created.message;
    id_ = created->game().id();
    x_ = created->x_token();
    o_ = created->o_token();
    invitation_ = created->o_invitation();
  }
  auto Do(const std::string& rpc, const std::string& rest) { return api_.Do(rpc, id_, rest); }
  v1::Event LastEvent() const { return *api_.Get(id_)->events().rbegin(); }

  std::string id_, x_, o_, invitation_;
};

TEST_F(Agreements, AGameThatTurnsNothingOnRefusesEachByName) {
  Create("");
  for (const auto& [rpc, rest, name] :
       {std::tuple("MakeOffer", As(x_) + "kind: OFFER_KIND_DRAW", "allow.draw"),
        {"MakeOffer", As(x_) + "kind: OFFER_KIND_TAKEBACK", "allow.takeback"},
        {"AbortGame", As(x_), "allow.abort"},
        {"CreateRematch", As(x_), "allow.rematch"},
        {"EndGame", kOwner + "result: GAME_RESULT_DRAW", "allow.adjudication"}}) {
    const auto refused = Do(rpc, rest);
    EXPECT_EQ(refused.outcome, "FAILED_PRECONDITION/NOT_ALLOWED");
    EXPECT_THAT(refused.message, HasSubstr(name));
  }
  EXPECT_THAT(Do("MakeOffer", As(x_)).message, StartsWith("kind: "));
  EXPECT_THAT(Do("EndGame", kOwner).message, StartsWith("result: "));
  EXPECT_THAT(api_.Create("join_timeout {nanos: 1}").message, StartsWith("join_timeout: "));
  EXPECT_THAT(api_.Create("time_control {first_move {seconds: 9999999}}").message,
              StartsWith("time_control.first_move: "));
  EXPECT_FALSE(api_.Get(id_)->game().has_allow());
  EXPECT_GT(api_.Get(id_)->server_time().seconds(), 0);
}

TEST_F(Agreements, ATakebackNeverReusesAMoveNumber) {
  Create(kAllowAll);
  api_.Move(id_, x_, 5, 1);
  api_.Move(id_, o_, 1, 2);
  const v1::Game offered =
      Do("MakeOffer", As(x_) + "kind: OFFER_KIND_TAKEBACK move_number: 3")->game();
  EXPECT_EQ(offered.offer().mark(), v1::MARK_X);
  EXPECT_FALSE(offered.o().may().draw());
  Restart(SIGKILL);
  const v1::Game back = Do("AnswerOffer", As(o_) + "offer_version: 4 accept: true")->game();
  EXPECT_EQ(back.record(), "");
  EXPECT_EQ(back.next_move_number(), 5);
  EXPECT_EQ(LastEvent().taken_back().mark(), v1::MARK_X);
  EXPECT_EQ(api_.Move(id_, x_, 5, 1)->game().version(), 5);
  EXPECT_EQ(api_.Move(id_, x_, 9, 3).outcome, "ABORTED/STALE_MOVE_NUMBER");
  EXPECT_EQ(api_.Move(id_, x_, 9, 5)->game().record(), "9");
  EXPECT_EQ(LastEvent().moved().move_number(), 5);
}

TEST_F(Agreements, ABotGrantsATakebackAndDeclinesADraw) {
  Create(kAllowAll + "o {bot_level: 1}");
  api_.Move(id_, x_, 5, 1, /*wait_for_bot=*/true);
  EXPECT_EQ(Do("MakeOffer", As(x_) + "kind: OFFER_KIND_DRAW")->game().version(), 4);
  EXPECT_EQ(LastEvent().declined().mark(), v1::MARK_O);
  EXPECT_EQ(Do("MakeOffer", As(x_) + "kind: OFFER_KIND_TAKEBACK")->game().record(), "");
  api_.Resign(id_, x_);
  const auto rematch = Do("CreateRematch", As(x_));
  EXPECT_EQ(rematch->game().state(), v1::GAME_STATE_IN_PROGRESS);
  EXPECT_EQ(rematch->game().x().bot_level(), 1);
  EXPECT_EQ(rematch->mark(), v1::MARK_O);
}

TEST_F(Agreements, APlayerWhoNeverComesEndsTheGameWithNoResult) {
  Create(kAllowAll + "o {open: true} join_timeout {nanos: 100000000}");
  EXPECT_EQ(api_.Watch(id_)->Finish(), "OK");
  EXPECT_EQ(api_.Get(id_)->game().result(), v1::GAME_RESULT_ABORTED);
  EXPECT_EQ(LastEvent().no_show().mark(), v1::MARK_O);
  EXPECT_EQ(api_.Join(id_, invitation_).outcome, "FAILED_PRECONDITION/GAME_OVER");
  EXPECT_EQ(Do("CreateRematch", As(x_)).outcome, "FAILED_PRECONDITION/GAME_NOT_STARTED");

  Create("time_control {initial {seconds: 60} first_move {nanos: 100000000}}");
  EXPECT_EQ(api_.Watch(id_)->Finish(), "OK");
  EXPECT_EQ(api_.Get(id_)->game().end_reason(), v1::END_REASON_NO_SHOW);
  EXPECT_EQ(LastEvent().no_show().mark(), v1::MARK_X);
}

TEST_F(Agreements, TheOwnerEndsAGameAndGetsItsSecretsAgain) {
  const std::string stranger = "owner_token: 'somebody-elses-token' ";
  Create(kAllowAll + "o {open: true name: 'Seed 2' keep_name: true}");
  EXPECT_EQ(api_.Join(id_, invitation_, "name: 'Mallory'")->game().o().name(), "Seed 2");
  EXPECT_EQ(api_.Secrets(id_, kOwner)->x_token(), x_);
  EXPECT_EQ(api_.Secrets(id_, kOwner)->o_invitation(), invitation_);
  EXPECT_EQ(api_.Secrets(id_, kOwner)->o_token(), "");
  EXPECT_EQ(api_.Secrets(id_, stranger).outcome, "PERMISSION_DENIED/BAD_TOKEN");
  EXPECT_EQ(Do("EndGame", stranger + "result: GAME_RESULT_DRAW").outcome,
            "PERMISSION_DENIED/BAD_TOKEN");
  EXPECT_EQ(Do("EndGame", kOwner + "result: GAME_RESULT_O_WINS")->game().winner(), v1::MARK_O);
  EXPECT_EQ(LastEvent().adjudicated().result(), v1::GAME_RESULT_O_WINS);
}

TEST_F(Agreements, TokensAndSpectatorsFollowAChainOfRematches) {
  Create(kAllowAll + "x {name: 'Ann'} o {open: true} labels {key: 'k' value: 'v'}");
  const std::string ann = x_;
  const std::string bob = api_.Join(id_, invitation_, "name: 'Bob'")->seat_token();
  for (const bool swapped : {true, false, true}) {
    const std::string next = api_.Get(id_)->game().rematch_id();
    const auto spectator = api_.Watch(next, 0, /*wait_for_game=*/true);
    EXPECT_GT(spectator->Read().value().heartbeat().server_time().seconds(), 0);
    EXPECT_EQ(Do("CreateRematch", As(bob)).outcome, "FAILED_PRECONDITION/GAME_NOT_OVER");
    EXPECT_TRUE(api_.Resign(id_, ann)->game().has_rematch_deadline());
    EXPECT_EQ(Do("CreateRematch", As(invitation_)).outcome, "PERMISSION_DENIED/BAD_TOKEN");
    for (int i = 0; i < 2; ++i)
      EXPECT_TRUE(Do("CreateRematch", As(bob))->game().has_join_deadline());
    EXPECT_EQ(api_.Join(next, ann).outcome, "PERMISSION_DENIED/BAD_TOKEN");

    const auto started = Do("CreateRematch", As(ann));
    EXPECT_EQ(started->mark(), swapped ? v1::MARK_O : v1::MARK_X);
    EXPECT_EQ(started->game().x().name(), swapped ? "Bob" : "Ann");
    EXPECT_EQ(started->game().labels().at("k"), "v");
    const auto secrets = api_.Secrets(next, kOwner);
    EXPECT_EQ(secrets->x_token(), swapped ? "" : ann);
    EXPECT_EQ(secrets->o_token(), swapped ? ann : "");
    EXPECT_EQ(api_.Move(next, swapped ? bob : ann, 5).outcome, "OK");
    for (int version = 0; version < 3;) {
      const v1::WatchGameResponse message = spectator->Read().value();
      if (!message.has_game()) continue;
      EXPECT_EQ(message.game().version(), ++version);
    }
    id_ = next;
  }
}

TEST_F(Agreements, ARematchThatIsCalledOffCanBeAskedForAgainWithTheSameSides) {
  Create(kAllowAll);
  api_.Resign(id_, x_);
  id_ = Do("CreateRematch", As(x_))->game().id();
  EXPECT_TRUE(Do("AbortGame", As(x_))->game().x().may().rematch());
  EXPECT_EQ(Do("CreateRematch", As(o_))->mark(), v1::MARK_X);
  const auto started = Do("CreateRematch", As(x_));
  EXPECT_EQ(started->mark(), v1::MARK_O);
  EXPECT_EQ(api_.Move(started->game().id(), o_, 5).outcome, "OK");
  EXPECT_EQ(api_.Secrets(started->game().id(), kOwner)->x_token(), o_);
}

TEST_F(Agreements, ATokenAloneFindsItsSeat) {
  Create("");
  EXPECT_EQ(Do("GetSeat", As(x_))->mark(), v1::MARK_X);
  EXPECT_EQ(Do("GetSeat", As(o_))->mark(), v1::MARK_O);
  EXPECT_EQ(Do("GetSeat", As("no-token-of-this-game")).outcome, "PERMISSION_DENIED/BAD_TOKEN");
}

TEST_F(Agreements, AGameSaysWhenItsDeadlineIsThatOfAFirstMove) {
  Create("opening: '1 2' time_control {initial {seconds: 600} first_move {seconds: 300}}");
  EXPECT_TRUE(api_.Get(id_)->game().on_first_move());
  EXPECT_TRUE(api_.Move(id_, x_, 5)->game().on_first_move());
  EXPECT_FALSE(api_.Move(id_, o_, 9)->game().on_first_move());
}

TEST_F(Agreements, ARematchThatIsRemovedStaysRemoved) {
  Create(kAllowAll);
  Do("AbortGame", As(o_));
  const std::string rematch = Do("CreateRematch", As(x_))->game().id();
  api_.Delete(rematch, "the-first-owners-token");
  EXPECT_EQ(Do("CreateRematch", As(o_)).outcome, "FAILED_PRECONDITION/TOO_LATE");
  EXPECT_EQ(api_.Watch(rematch, 0, /*wait_for_game=*/true)->Finish(), "NOT_FOUND/GAME_NOT_FOUND");
}

}  // namespace
}  // namespace tictactoe::testing
