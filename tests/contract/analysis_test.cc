// Positions, every move, reviews and exports, through the real programs.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

class Analyst : public ServerTest {
 protected:
  Ran Client(Words words, const std::string& input = "") const {
    words.insert(words.begin(), {Binary("tictactoe"), "--server=" + server_.address()});
    return Execute(words, input, {"XDG_STATE_HOME=" + folder_.path()});
  }
};

TEST_F(Analyst, ANodeBudgetGivesTheSameBytesOnAnyServer) {
  const Server other;
  api_.Analyze("record: '" + kOutOfTheBook + " 25'");
  const std::string subject = "record: '" + kOutOfTheBook + "' node_budget: 30000 ";
  for (const std::string extra : {"", "all_moves: true"}) {
    const std::string request = subject + extra;
    const auto answer = api_.Analyze(request);
    EXPECT_EQ(answer->best_move().board(), 2);
    EXPECT_EQ(answer->moves_size(), extra.empty() ? 0 : 8);
    EXPECT_EQ(answer->SerializeAsString(),
              Api(other.address()).Analyze(request)->SerializeAsString());
  }
}

TEST_F(Analyst, ABadFieldIsNamed) {
  for (const auto& [request, start] :
       {std::pair("position: 'xx....... o'", "position: X has 2 marks"),
        {"position: 'x........ o' record: '1'", "position: "},
        {"position: 'x........ o' variant: VARIANT_ULTIMATE", "position: "},
        {"position: 'x........ o' tiebreak: TIEBREAK_MOST_BOARDS", "tiebreak: "},
        {"node_budget: -1", "node_budget: "},
        {"node_budget: 1 time_budget {seconds: 1}", "node_budget: "}}) {
    EXPECT_THAT(api_.Analyze(request).message, StartsWith(start));
  }
}

TEST_F(Analyst, APositionIsDescribedWithWhereEachMoveSends) {
  const auto described = api_.Describe("record: '12 21 13 31 11 52'");
  EXPECT_EQ(described->game().boards(0), v1::BOARD_STATE_X_WON);
  EXPECT_THAT(described->sends_to(), ElementsAre(2, 3, 4, 5, 6, 7, 8, 9));
  const auto further = api_.Describe("position: '" + described->position() + "' record: '24'");
  EXPECT_THAT(further->position(), ::testing::EndsWith(" o 4"));
  EXPECT_EQ(further->sends_to(0), 0) << "board 1 is closed";
  EXPECT_EQ(api_.Describe("record: '1 3 4 8 7'")->game().winner(), v1::MARK_X);
  EXPECT_THAT(api_.Describe("record: '1 1'").message, StartsWith("record: "));
}

TEST_F(Analyst, AReviewResumesAtAMove) {
  const auto review = api_.Review("record: '1 3 4 8 7' from_move_number: 4");
  EXPECT_EQ(review->Read().value().played().move().cell(), 8);
  EXPECT_EQ(review->Read().value().move_number(), 5);
  EXPECT_FALSE(review->Read());
  EXPECT_EQ(review->Finish(), "OK");
}

TEST_F(Analyst, AnOpeningComesFromTheBookWithNoSearch) {
  for (const std::string tiebreak : {"TIEBREAK_NONE", "TIEBREAK_MOST_BOARDS"}) {
    const std::string request = "time_budget {seconds: 5} tiebreak: " + tiebreak;
    const auto first = api_.Analyze(request + " variant: VARIANT_ULTIMATE all_moves: true");
    EXPECT_TRUE(first->from_book());
    EXPECT_EQ(first->nodes(), 0);
    EXPECT_EQ(first->moves_size(), 81);
    const auto second =
        api_.Analyze(request + " record: '" + first->best_line().substr(0, 2) + "'");
    EXPECT_TRUE(second->from_book() && second->moves().empty());
    EXPECT_NEAR(second->score(), 1 - first->score(), 0.00011);
  }
}

TEST_F(Analyst, AReviewGivesTheSameBytesHoweverItIsReachedAndShowsWhatPunishes) {
  const std::string game = kBeforeAForcedWin + kBlunders;
  // With this budget a review takes two stretches. Under a sanitizer that is too slow.
  const std::string request =
      (kHasSanitizer ? "node_budget: 2000 record: '" : "node_budget: 30000 record: '") + game +
      "' ";
  const auto read = [&](const Api& api, int first) {
    const auto review = api.Review(request + "from_move_number: " + std::to_string(first));
    Words verdicts;
    while (const auto verdict = review->Read()) verdicts.push_back(verdict->SerializeAsString());
    return verdicts;
  };
  const Words ending = read(api_, 30);
  read(api_, 5);
  const Words whole = read(api_, 1);
  ASSERT_EQ(whole.size(), 36);
  EXPECT_EQ(Words(whole.begin() + 29, whole.end()), ending);
  EXPECT_EQ(read(api_, 1), whole);
  const Server other;
  EXPECT_EQ(read(Api(other.address()), 1), whole);

  const auto verdict = api_.Review("record: '1 3 4 8 7' from_move_number: 4")->Read().value();
  EXPECT_EQ(verdict.judgement(), v1::JUDGEMENT_GOOD) << "the game was lost already";
  const auto blunder = api_.Review("record: '5 1 2 3' from_move_number: 4")->Read().value();
  EXPECT_EQ(blunder.line(), "8");
  EXPECT_EQ(blunder.accuracy(), 0);
  EXPECT_EQ(verdict.accuracy(), 1);
}

TEST_F(Analyst, AnExportedGameIsReviewedWithItsBlunderMarked) {
  const auto made = api_.Create("opening: '1 3 4' x {name: 'A \"B\" C'}");
  api_.Resign(made->game().id(), made->o_token());
  const std::string record = Client({"export", made->game().id()}).output;
  EXPECT_THAT(record, HasSubstr("[Result \"1-0\"]\n\n1. 1 2. 3 3. 4 1-0\n"));
  EXPECT_THAT(
      Client({"analyze", "-"}, record).output,
      HasSubstr("       B\n    1  2  3\nMove  2: O played 3 (0%), where 5 had 50%. Blunder.\n"));
  EXPECT_THAT(Execute({Binary("tictactoe-engine"), "replay", "-"}, record).output,
              HasSubstr("O to move"));
}

TEST_F(Analyst, TheProgramsTakePositionsAndInferOnlyWhatIsNotStated) {
  EXPECT_THAT(Client({"analyze", "--position=x........ o", "--all_moves"}).output,
              HasSubstr("  5  a draw with best play\n  "));
  EXPECT_EQ(Client({"analyze", "--variant=classic", "31", "12"}).code, 1);
  EXPECT_THAT(Client({"play", "--bot=1", "--opening=55 53"}, "quit\n").output,
              HasSubstr("in board 3"));
  EXPECT_EQ(
      Execute({Binary("tictactoe-engine"), "perft", "--position=x........ o", "--depth=2"}).output,
      "56\n");
}

TEST_F(Analyst, AReviewStopsWhenItsCallerLeaves) {
  {
    const Process leaver({Binary("tictactoe"), "--server=" + server_.address(), "analyze",
                          "--time=5s", "55 51 15 52 1-0"});
    ASSERT_TRUE(Eventually([&] { return server_.Metric("analysis_queue_depth") == 1; }));
  }
  EXPECT_TRUE(Eventually(
      [&] { return server_.Metric(R"(calls_total{code="CANCELLED",method="ReviewGame"})") == 1; }));
  EXPECT_TRUE(Eventually([&] { return server_.Metric("analysis_queue_depth") == 0; }));
}

TEST_F(Analyst, EveryRpcTakesTheVariantFromTheRecord) {
  const std::string record = "record: '55 53' ";
  EXPECT_EQ(api_.Describe(record)->game().variant(), v1::VARIANT_ULTIMATE);
  EXPECT_EQ(api_.Analyze(record)->best_move().board(), 3);
  EXPECT_EQ(api_.Review(record + "node_budget: 100")->Read().value().played().move().board(), 5);
}

TEST_F(Analyst, AnAnswerSaysHowFarItLookedAndWhetherItsDeadlineHurriedIt) {
  const std::string record = "record: '" + kOutOfTheBook + "' ";
  const auto whole = api_.Analyze(record + "node_budget: 1000");
  EXPECT_FALSE(whole->from_book());
  EXPECT_GE(whole->nodes(), 1000);
  EXPECT_FALSE(whole->cut_short());
  if (UsualDoor() != Door::kGrpc) return;  // Only its calls have a deadline.
  EXPECT_TRUE(
      api_.Analyze(record + "time_budget {seconds: 5}", std::chrono::seconds(2))->cut_short());
}

}  // namespace
}  // namespace tictactoe::testing
