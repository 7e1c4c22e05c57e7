// Between SIGTERM and its exit, a server answers everyone and keeps nobody.
#include "tests/end_to_end/http_fixture.h"

namespace tictactoe::testing {
namespace {

class Drain : public HttpTest {
 protected:
  Drain() { Start({"--drain_delay=1h"}); }

  void Begin() {
    EXPECT_THAT(server_->Http("/readyz"), StartsWith("200"));
    server_->process().Signal(SIGTERM);
    EXPECT_TRUE(Eventually([&] { return server_->Http("/readyz").starts_with("503"); }));
  }

  // The callers' ends of the connections to a port.
  static std::string ConnectionsTo(const std::string& address) {
    return Execute({"sh", "-c", "ss -Htn state established dst $0 | awk '{print $3}'", address})
        .output;
  }
};

TEST_F(Drain, ServesOnWhileReportingNotReady) {
  Begin();
  EXPECT_THAT(server_->Http("/livez"), StartsWith("200"));
  EXPECT_EQ(Grpc().Create().outcome, "OK");
  REQUIRE_TOOL("grpcurl");
  EXPECT_THAT(
      Execute({"grpcurl", "-plaintext", server_->address(), "grpc.health.v1.Health/Check"}).output,
      HasSubstr("NOT_SERVING"));
}

TEST_F(Drain, EachAnswerOverHttpClosesItsConnection) {
  EXPECT_NE(Ask("POST", "/v1/games")->header("connection"), "close");
  Begin();
  const auto call = Ask("POST", "/v1/games");
  EXPECT_EQ(call->status(), 200);
  EXPECT_EQ(call->header("connection"), "close");
}

TEST_F(Drain, AGrpcCallerIsSentAwayAndSentAwayAgainIfItComesBack) {
  const Api api = Grpc();
  ASSERT_EQ(api.Create().outcome, "OK");
  ASSERT_NE(ConnectionsTo(server_->address()), "");
  Begin();
  for (int visit = 0; visit < 2; ++visit) {
    EXPECT_TRUE(Eventually([&] { return ConnectionsTo(server_->address()).empty(); }));
    EXPECT_EQ(api.Create().outcome, "OK");
  }
}

TEST_F(Drain, AWatchThatWasOpenGoesOn) {
  const auto made = Grpc().Create();
  const auto watch = Grpc().Watch(made->game().id(), 1);
  ASSERT_TRUE(watch->Read());
  Begin();
  EXPECT_EQ(Grpc().Resign(made->game().id(), made->x_token()).outcome, "OK");
  EXPECT_THAT(watch->ReadVersions(), ElementsAre(2));
  EXPECT_EQ(watch->Finish(), "OK");
}

}  // namespace
}  // namespace tictactoe::testing
