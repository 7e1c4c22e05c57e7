// Bots and analysis through the server.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

using Bots = ServerTest;

TEST_F(Bots, AMoveCanWaitForTheBotsReply) {
  const auto created = api_.Create("x {bot_level: 10} wait_for_bot: true");
  EXPECT_EQ(created->x_token(), "");
  v1::Game game = created->game();
  while (game.state() == v1::GAME_STATE_IN_PROGRESS) {
    ASSERT_EQ(game.turn(), v1::MARK_O);
    game = api_.Move(game.id(), created->o_token(), game.legal_moves(0).cell(), 0, true)->game();
  }
  EXPECT_EQ(game.winner(), v1::MARK_X);
}

TEST_F(Bots, TwoBotsFinishTheirGame) {
  const std::string id =
      api_.Create("variant: VARIANT_ULTIMATE x {bot_level: 1} o {bot_level: 7}")->game().id();
  const std::vector<int> versions = api_.Watch(id, 1)->ReadVersions();
  const v1::Game game = api_.Get(id)->game();
  EXPECT_EQ(game.state(), v1::GAME_STATE_FINISHED);
  EXPECT_EQ(versions, Range(1, game.version()));
}

TEST_F(Bots, AnalysisProvesWhatItCan) {
  const auto win = api_.Analyze("record: '1 3 4 8'");
  EXPECT_EQ(win->best_move().cell(), 7);
  EXPECT_EQ(win->outcome(), v1::OUTCOME_WIN);
  EXPECT_EQ(win->score(), 1);
  EXPECT_EQ(api_.Analyze("")->outcome(), v1::OUTCOME_DRAW);
  const auto open = api_.Analyze("variant: VARIANT_ULTIMATE record: '53'");
  EXPECT_EQ(open->best_move().board(), 3);
  EXPECT_EQ(open->outcome(), v1::OUTCOME_UNSPECIFIED);
  EXPECT_EQ(api_.Analyze("record: '1 3 4 8 7'").outcome, "FAILED_PRECONDITION/GAME_OVER");
  EXPECT_EQ(api_.Analyze("record: '1 1'").outcome, "INVALID_ARGUMENT/INVALID_FIELD");
  EXPECT_EQ(api_.Analyze("time_budget {seconds: -1}").outcome, "INVALID_ARGUMENT/INVALID_FIELD");
}

TEST(Analysis, IsRefusedWhileItsQueueIsFull) {
  const Server server({"--max_analyses=0"});
  const auto refused = Api(server.address()).Analyze("");
  EXPECT_EQ(refused.outcome, "RESOURCE_EXHAUSTED/LIMIT_REACHED");
  EXPECT_THAT(refused.message, HasSubstr("max_analyses"));
}

}  // namespace
}  // namespace tictactoe::testing
