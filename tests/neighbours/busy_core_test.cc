// A server that shares its one core with a busy loop, while bots think and reviews run.
#include <sched.h>

#include "tests/support/fixture.h"
#include "tests/support/greedy_peer.h"

namespace tictactoe::testing {
namespace {

Words ReviewOf(const Server& server, const std::string& request) {
  Words messages;
  const auto review = Api(server.address()).Review(request);
  while (const auto message = review->Read()) messages.push_back(message->SerializeAsString());
  EXPECT_EQ(review->Finish(), "OK");
  return messages;
}

class BusyCore : public ::testing::Test {
 protected:
  BusyCore() {
    others_.CallOverGrpc(
        server_.address(),
        Text<v1::ReviewGameRequest>("time_budget {seconds: 5} record: '" + kBeforeAForcedWin + "'"),
        8);
    others_.CallOverGrpc(server_.address(),
                         Text<v1::CreateGameRequest>(
                             "variant: VARIANT_ULTIMATE x {bot_level: 10} o {bot_level: 10}"),
                         8);
    EXPECT_TRUE(Eventually([&] { return server_.Metric("analysis_queue_depth") == 8; }));
  }

  const std::string core_ = std::to_string(sched_getcpu());
  const Process busy_loop_{{"taskset", "-c", core_, "sh", "-c", "while :; do :; done"}};
  Server server_{{"--log_level=info"}, {}, ServerUnder({"taskset", "-c", core_})};
  GreedyPeer others_;
};

TEST_F(BusyCore, NobodyWhoAnswersAtOnceLosesOnTime) {
  const std::string timed = "variant: VARIANT_ULTIMATE time_control {per_move {nanos: 500000000}} ";
  const Api api(server_.address());
  const std::string bots = api.Create(timed + "x {bot_level: 10} o {bot_level: 10}")->game().id();
  const auto ends = Race(4, [&](int /*table*/) {
    std::set<v1::EndReason> reasons;
    while (api.Get(bots)->game().state() != v1::GAME_STATE_FINISHED) {
      reasons.insert(PlayOn(api, api.Create(timed).response).end_reason());
    }
    return reasons;
  });
  for (const std::set<v1::EndReason>& reasons : ends) {
    EXPECT_FALSE(reasons.empty());
    EXPECT_FALSE(reasons.contains(v1::END_REASON_TIMEOUT));
  }
  EXPECT_NE(api.Get(bots)->game().end_reason(), v1::END_REASON_TIMEOUT);
}

TEST_F(BusyCore, AReviewWithANodeBudgetGivesTheBytesOfAQuietServer) {
  const std::string request =
      "node_budget: 20000 from_move_number: 32 record: '" + kBeforeAForcedWin + kBlunders + "'";
  const Words quiet = ReviewOf(Server(), request);
  EXPECT_EQ(quiet.size(), 5);
  EXPECT_EQ(ReviewOf(server_, request), quiet);
}

TEST_F(BusyCore, AReviewWithATimeBudgetStillFindsEachProvenBlunder) {
  // A sanitizer makes thinking some ten times slower.
  const std::string budget = kHasSanitizer ? "seconds: 5" : "nanos: 500000000";
  const auto review = Api(server_.address())
                          .Review("time_budget {" + budget + "} from_move_number: 32 record: '" +
                                  kBeforeAForcedWin + kBlunders + "'");
  for (int move = 32; move <= 36; ++move) {
    EXPECT_EQ(review->Read().value().judgement(), v1::JUDGEMENT_BLUNDER) << move;
  }
}

}  // namespace
}  // namespace tictactoe::testing
