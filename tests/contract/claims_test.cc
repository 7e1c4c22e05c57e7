// Presence, and claiming a game that the opponent has left.
#include "tests/support/people.h"

namespace tictactoe::testing {
namespace {

const std::string kTooEarly = "FAILED_PRECONDITION/TOO_EARLY";

class Claims : public ServerTest {
 protected:
  Claims() : ServerTest({"--claim_after=1s"}) {}

  Reply<v1::CreateRematchResponse> Claim(const v1::CreateGameResponse& made,
                                         const std::string& token) const {
    return api_.Do("ClaimWin", made.game().id(), As(token));
  }
};

TEST_F(Claims, AWinIsGrantedOnlyOnceTheSeatToMoveHasLeft) {
  const v1::CreateGameResponse made = api_.Create(kQuickAndClaimable).response;
  const std::string id = made.game().id();
  EXPECT_TRUE(made.game().o().may().claim());
  EXPECT_FALSE(made.game().x().may().claim());
  const auto bystander = api_.Watch(id);
  const auto o = api_.WatchWith(id, As(made.o_token()) + "presence: true");
  const auto x = api_.WatchWith(id, As(made.x_token()));
  EXPECT_FALSE(AwaitPresence(*o, true, true).value().has_claim_time());
  EXPECT_EQ(Claim(made, made.o_token()).outcome, kTooEarly);

  x->Cancel();
  EXPECT_TRUE(AwaitPresence(*o, false, true).value().has_claim_time());
  EXPECT_EQ(Claim(made, made.x_token()).outcome, kTooEarly);
  for (int repeat = 0; repeat < 2; ++repeat) {
    const auto claimed = Claim(made, made.o_token());
    EXPECT_EQ(claimed->game().end_reason(), v1::END_REASON_ABANDONED) << claimed.message;
    EXPECT_EQ(claimed->game().winner(), v1::MARK_O);
  }
  EXPECT_EQ(api_.Get(id)->events(1).abandoned().mark(), v1::MARK_X);
  EXPECT_FALSE(ReadUntil(*bystander, std::mem_fn(&v1::WatchGameResponse::has_presence)));
}

TEST_F(Claims, TheyNeedLeaveAQuickClockAndASeat) {
  for (const char* settings : {"time_control {initial {seconds: 60}}", "allow {claim: true}",
                               "allow {claim: true} time_control {per_move {seconds: 3600}}"}) {
    const v1::CreateGameResponse made = api_.Create(settings).response;
    EXPECT_EQ(Claim(made, made.o_token()).outcome, "FAILED_PRECONDITION/NOT_ALLOWED") << settings;
  }
  const v1::CreateGameResponse made = api_.Create(kQuickAndClaimable).response;
  EXPECT_EQ(Claim(made, "the token of no seat").outcome, kBadToken);
  EXPECT_EQ(api_.WatchWith(made.game().id(), As("the token of no seat"))->Finish(), kBadToken);
}

class ClaimsOnAFullServer : public ServerTest {
 protected:
  static constexpr int64_t kClaimSeconds = 600;
  ClaimsOnAFullServer()
      : ServerTest({"--claim_after=600s", "--max_watchers=3", "--trusted_proxies=127.0.0.0/8"}) {}

  Api From(const std::string& address) const {
    return Api(server_.address(), {.headers = {{"x-forwarded-for", address}}});
  }
  std::unique_ptr<GameStream> Watching(const Api& api, const std::string& rest = "") const {
    auto stream = api.WatchWith(made_.game().id(), rest);
    EXPECT_TRUE(stream->Read());
    return stream;
  }
  // Whether X comes to have twice the usual time.
  bool IsExcused(GameStream& stream) const {
    return ReadUntil(stream,
                     [this](const v1::WatchGameResponse& message) {
                       return message.presence().claim_time().seconds() >=
                              made_.game().create_time().seconds() + 2 * kClaimSeconds;
                     })
        .has_value();
  }

  const v1::CreateGameResponse made_ = api_.Create(kQuickAndClaimable).response;
};

TEST_F(ClaimsOnAFullServer, ASeatWhoseWatchIsRefusedIsExcused) {
  const std::array others = {Watching(api_), Watching(api_)};
  const auto o = Watching(api_, "presence: true");
  EXPECT_EQ(api_.WatchWith(made_.game().id(), As(made_.x_token()))->Finish(),
            "RESOURCE_EXHAUSTED/LIMIT_REACHED");
  EXPECT_TRUE(IsExcused(*o));
}

TEST_F(ClaimsOnAFullServer, ASeatWhoseWatchMakesRoomForAnotherIsExcused) {
  const Api crowd = From("192.0.2.1");
  const std::array others = {Watching(crowd), Watching(crowd)};
  const auto x = Watching(crowd, As(made_.x_token()));
  const auto o = Watching(From("192.0.2.2"), "presence: true");
  EXPECT_EQ(x->Finish(), "RESOURCE_EXHAUSTED/LIMIT_REACHED");
  EXPECT_TRUE(IsExcused(*o));
}

TEST_F(Claims, AnOfferStartsTheWaitAgain) {
  const auto made =
      api_.Create("time_control {initial {seconds: 1800}} allow {claim: true draw: true}");
  const auto o = api_.WatchWith(made->game().id(), "presence: true");
  const auto claim_time = [&] { return AwaitPresence(*o, false, false).value().claim_time(); };
  claim_time();
  const auto offered =
      api_.Do("MakeOffer", made->game().id(), As(made->x_token()) + "kind: OFFER_KIND_DRAW");
  google::protobuf::Timestamp expected = offered->game().update_time();
  expected.set_seconds(expected.seconds() + 1);
  EXPECT_EQ(claim_time().DebugString(), expected.DebugString());
}

TEST_F(Claims, ABotIsAlwaysPresent) {
  const std::string id = api_.Create(kQuickAndClaimable + "o {bot_level: 1}")->game().id();
  EXPECT_TRUE(AwaitPresence(*api_.WatchWith(id, "presence: true"), false, true));
}

}  // namespace
}  // namespace tictactoe::testing
