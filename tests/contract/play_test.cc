// Creating and playing games, and each way to be refused.
#include "tests/support/fixture.h"
#include "tests/support/records.h"

namespace tictactoe::testing {
namespace {

using Play = ServerTest;

TEST_F(Play, AClassicGameTellsACallerAllThatItNeeds) {
  const auto created = api_.Create("x {name: ' Zoë '}");
  const std::string id = created->game().id();
  EXPECT_THAT(id, ::testing::MatchesRegex("[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab].{16}"));
  EXPECT_EQ(created->game().x().name() + created->game().o().name(), "ZoëO");
  EXPECT_EQ(created->game().variant(), v1::VARIANT_CLASSIC);
  EXPECT_EQ(created->game().legal_moves_size(), 9);
  for (int number = 1; const int cell : {1, 3, 4, 8, 7}) {
    const std::string& token = number % 2 == 1 ? created->x_token() : created->o_token();
    ASSERT_EQ(api_.Move(id, token, cell, number++).outcome, "OK");
  }
  std::string shouted = id;
  std::ranges::transform(id, shouted.begin(), ::toupper);
  const auto got = api_.Get(shouted);
  EXPECT_EQ(got->game().winner(), v1::MARK_X);
  EXPECT_EQ(got->game().end_reason(), v1::END_REASON_LINE);
  EXPECT_EQ(got->game().turn(), v1::MARK_UNSPECIFIED);
  EXPECT_EQ(got->game().record(), "1 3 4 8 7");
  EXPECT_THAT(got->game().winning_line(), ElementsAre(1, 4, 7));
  EXPECT_THAT(got->game().rows(), ElementsAre("X.O", "X..", "XO."));
  EXPECT_EQ(got->game().legal_moves_size(), 0);
  EXPECT_EQ(got->events(5).moved().move_number(), 5);

  EXPECT_EQ(api_.Move(id, created->x_token(), 7, 5)->game().version(), 6) << "a repeat is OK";
  EXPECT_EQ(api_.Move(id, created->o_token(), 2).outcome, "FAILED_PRECONDITION/GAME_OVER");
}

TEST_F(Play, AnUltimateGameStartsFromItsOpening) {
  const auto created = api_.Create("variant: VARIANT_ULTIMATE opening: '1.2, 21;13\\r\\n31 11'");
  const v1::Game& game = created->game();
  EXPECT_EQ(game.record(), kBoardOneJustWon);
  EXPECT_EQ(game.version(), 1);
  EXPECT_EQ(game.next_move_number(), 6);
  EXPECT_EQ(game.boards(0), v1::BOARD_STATE_X_WON);
  EXPECT_EQ(game.required_board(), 0);
  EXPECT_EQ(game.legal_moves_size(), 70);
  EXPECT_EQ(game.rows(0), "XXXO..O..");
  EXPECT_TRUE(ReadRecord(PlayOn(api_, created.response).record(), kUltimate).position.over());
}

TEST_F(Play, ARefusedMoveSaysWhyAndChangesNothing) {
  const auto created = api_.Create("variant: VARIANT_ULTIMATE opening: '12 21 13 31 11 52'");
  const std::string id = created->game().id();
  const std::string x = created->x_token();
  EXPECT_EQ(api_.Move("nine", x, 22).outcome, "INVALID_ARGUMENT/INVALID_FIELD");
  EXPECT_EQ(api_.Move(id, x, 22, -1).outcome, "INVALID_ARGUMENT/INVALID_FIELD");
  EXPECT_EQ(api_.Move(kNoGame, x, 22).outcome, "NOT_FOUND/GAME_NOT_FOUND");
  for (const std::string& token : {std::string(), created->owner_token(), api_.Create()->x_token()})
    EXPECT_EQ(api_.Move(id, token, 22).outcome, "PERMISSION_DENIED/BAD_TOKEN");
  for (const int move : {0, 5, 20, 102, -22, 2582, INT32_MAX})
    EXPECT_EQ(api_.Move(id, x, move).outcome, "INVALID_ARGUMENT/MOVE_OUT_OF_RANGE") << move;
  EXPECT_EQ(api_.Move(id, x, 22, 8).outcome, "ABORTED/STALE_MOVE_NUMBER");
  EXPECT_EQ(api_.Move(id, created->o_token(), 22).outcome, "FAILED_PRECONDITION/NOT_YOUR_TURN");
  EXPECT_EQ(api_.Move(id, x, 19).outcome, "FAILED_PRECONDITION/BOARD_CLOSED");
  EXPECT_EQ(api_.Move(id, x, 39).outcome, "FAILED_PRECONDITION/WRONG_BOARD");
  const auto taken = api_.Move(id, x, 21);
  EXPECT_EQ(taken.outcome, "FAILED_PRECONDITION/CELL_TAKEN");
  EXPECT_THAT(taken.message, HasSubstr("taken by O. Free cells: 2, 3, 4, 5, 6, 7, 8, 9."));
  EXPECT_EQ(api_.Get(id)->game().version(), 1);
}

TEST_F(Play, ARefusalCarriesItsFacts) {
  const auto created = api_.Create("variant: VARIANT_ULTIMATE opening: '55 53'");
  const auto stale = api_.Move(created->game().id(), created->x_token(), 31, 1);
  EXPECT_EQ(stale.plain_reason, "STALE_MOVE_NUMBER");
  EXPECT_THAT(stale.facts, ElementsAre(std::pair("next_move_number", "3")));
  const auto astray = api_.Move(created->game().id(), created->x_token(), 11);
  EXPECT_EQ(astray.plain_reason, "WRONG_BOARD");
  EXPECT_THAT(astray.facts, ElementsAre(std::pair("required_board", "3")));
}

TEST_F(Play, ABadFieldIsNamed) {
  // The most that each door can carry.
  const bool http = UsualDoor() == Door::kHttp;
  const std::string longest = UsualDoor() == Door::kGrpc ? "9223372036854775807" : "315576000000";
  std::string labels;
  for (int i = 0; i < 17; ++i) labels += "labels {key: '" + std::to_string(i) + "'}";
  for (const auto& [request, field] : std::vector<std::pair<std::string, std::string>>{
           {"variant: 7", "variant"},
           {"tiebreak: TIEBREAK_MOST_BOARDS", "tiebreak"},
           {"x {name: '" + std::string(65, 'n') + "'}", "x.name"},
           {"o {name: 'a\\033[2J'}", "o.name"},
           {"o {name: 'a\\302\\233'}", "o.name"},
           {"o {bot_level: 11}", "o.bot_level"},
           {"opening: '5 5'", "opening"},
           {"opening: '1 3 4 8 7'", "opening"},
           {"time_control {initial {nanos: 99000000}}", "time_control.initial"},
           {"time_control {per_move {seconds: -1}}", "time_control.per_move"},
           {"time_control {initial {seconds: " + longest + "}}", "time_control.initial"},
           {"time_control {increment {seconds: 1}}", "time_control.increment"},
           {labels, "labels"},
           {"labels {key: 'k' value: '" + std::string(257, 'v') + "'}", "labels"},
           {"owner_token: 'short'", "owner_token"},
           {"request_id: 'r'", "request_id"},
           {kOwner + "request_id: '" + std::string(129, 'r') + "'", "request_id"}}) {
    const auto refused = api_.Create(request);
    EXPECT_EQ(refused.outcome, "INVALID_ARGUMENT/INVALID_FIELD") << request;
    EXPECT_THAT(refused.message, StartsWith(field + ": "));
    EXPECT_THAT(refused.facts, ElementsAre(std::pair("field", field)));
  }
  EXPECT_EQ(api_.Create("opening: '" + std::string(64 << 10, ' ') + "'").outcome,
            http ? "INVALID_ARGUMENT/BAD_HTTP_REQUEST" : "RESOURCE_EXHAUSTED");
}

TEST_F(Play, OfRacingMovesExactlyOneWins) {
  for (int round = 0; round < 10; ++round) {
    const auto created = api_.Create();
    const auto outcomes = Race(9, [&](int i) {
      return api_.Move(created->game().id(), created->x_token(), i + 1, 1).outcome;
    });
    EXPECT_EQ(std::ranges::count(outcomes, "ABORTED/STALE_MOVE_NUMBER"), 8);
    EXPECT_EQ(api_.Get(created->game().id())->game().record(),
              std::to_string(std::ranges::find(outcomes, "OK") - outcomes.begin() + 1));
  }
}

TEST_F(Play, ABotThatGetsEachWebhookTwiceMakesEachChangeOnce) {
  const std::string request = kOwner + "request_id: 'hook-1' o {open: true}";
  const auto created = api_.Create(request);
  const std::string id = created->game().id();
  const std::string token = "the-guests-own-token";
  for (int delivery = 0; delivery < 2; ++delivery) {
    const auto again = api_.Create(request + "variant: VARIANT_CLASSIC x {name: 'X'}");
    EXPECT_EQ(again->game().id(), id);
    EXPECT_EQ(again->x_token(), created->x_token());
    EXPECT_EQ(again->o_invitation(), created->o_invitation());
    EXPECT_EQ(api_.Join(id, again->o_invitation(), "seat_token: '" + token + "'").outcome, "OK");
    EXPECT_EQ(api_.Move(id, again->x_token(), 5, 1).outcome, "OK");
    EXPECT_EQ(api_.Resign(id, token)->game().version(), 4);
    Restart(SIGKILL);
  }
  EXPECT_EQ(api_.Create(request + "opening: '5'").outcome, "INVALID_ARGUMENT/REQUEST_ID_REUSED");
  EXPECT_EQ(
      api_.Create("owner_token: 'another-owners-token' request_id: 'hook-1'")->game().version(), 1);
  EXPECT_EQ(api_.Delete(id, created->owner_token()).outcome, "OK");
  EXPECT_EQ(api_.Delete(id, created->owner_token()).outcome, "NOT_FOUND/GAME_NOT_FOUND");
  EXPECT_THAT(api_.Create(request)->x_token(), ::testing::AllOf(Not(""), Not(created->x_token())));
}

}  // namespace
}  // namespace tictactoe::testing
