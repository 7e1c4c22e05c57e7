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

TEST_F(Claims, ABotIsAlwaysPresent) {
  const std::string id = api_.Create(kQuickAndClaimable + "o {bot_level: 1}")->game().id();
  EXPECT_TRUE(AwaitPresence(*api_.WatchWith(id, "presence: true"), false, true));
}

}  // namespace
}  // namespace tictactoe::testing
