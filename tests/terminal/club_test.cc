// Seeks, challenges, the ladder, a tournament and an engine that stays online, from terminals.
#include "tests/support/people.h"
#include "tests/terminal/tmux.h"

namespace tictactoe::testing {
namespace {

class TerminalClub : public TmuxTest {
 protected:
  Words Command(const std::string& words) const {
    return {"sh", "-c", "exec " + client_ + " " + words};
  }
  Words Home(const std::string& user) const { return {"XDG_STATE_HOME=" + folder_ / user}; }
  std::string Run(const std::string& user, const std::string& words,
                  const std::string& input = "") const {
    return Execute(Command(words), input, Home(user)).output;
  }

  v1::Seek Seek(const Someone& player, const std::string& rest) const {
    return api_.Ask<v1::CreateSeekResponse>(By(player.token) + rest)->seek();
  }

  // The player's newest game in progress, once there is one that is not `other`.
  v1::Game AwaitGame(const Someone& player, const std::string& other = "") const {
    v1::Game game;
    EXPECT_TRUE(Eventually([&] {
      const auto page = api_.List(By(player.token) + "states: GAME_STATE_IN_PROGRESS");
      if (!page->games().empty()) game = page->games(0);
      return !game.id().empty() && game.id() != other;
    }));
    return game;
  }

  // Returns once the opponent has answered a move of the player's.
  void Exchange(const Someone& player, const std::string& id) const {
    v1::Game game;
    const auto is_their_turn = [&] {
      game = api_.Get(id)->game();
      return (game.turn() == v1::MARK_X ? game.x() : game.o()).player_id() == player.id;
    };
    ASSERT_TRUE(Eventually(is_their_turn));
    EXPECT_EQ(
        api_.Move(id, player.token, game.legal_moves(0).board() * 10 + game.legal_moves(0).cell())
            .outcome,
        "OK");
    ASSERT_TRUE(Eventually(is_their_turn));
  }

  const Someone bob_ = NewPlayer(api_, "Bob");
};

TEST_F(TerminalClub, ASeekLeadsToARatedGameWithNoHintAndToTheLadder) {
  Process ann(Command("seek --name=Ann --rated"), Home("ann"));
  ASSERT_TRUE(ann.ReadUntil("Waiting for an opponent: Classic 7d/move, rated."));
  EXPECT_THAT(Run("cy", "lobby"),
              HasSubstr("Ann (unrated) is waiting: Classic 7d/move, rated\n1 waiting. No game"));
  Seek(bob_, "rated: true");
  const v1::Game game = AwaitGame(bob_);
  if (game.x().player_id() == bob_.id) api_.Move(game.id(), bob_.token, 1);
  ann.Send("hint\n");
  EXPECT_TRUE(ann.ReadUntil("A rated game has no hints."));
  api_.Resign(game.id(), bob_.token);
  EXPECT_TRUE(ann.ReadUntil("This game took your rating to 1662 (+162)."));
  EXPECT_THAT(Run("cy", "top"), HasSubstr(" Ann (1662?)\n 2 " + bob_.id + " Bob (1338?)\n"));
  EXPECT_THAT(Run("ann", "player"), HasSubstr("Classic: 1662? after 1 game"));
}

TEST_F(TerminalClub, AChallengeIsDeclinedTakenBackOrAccepted) {
  Process ann(Command("challenge 'https://games.example/?view=player&player=" + bob_.id + "'"),
              Home("ann"));
  ASSERT_TRUE(ann.ReadUntil("Waiting for Bob"));
  const v1::Seek hers = api_.WatchPlayer(bob_.token)->Read()->seeks(0);
  api_.Ask<v1::CancelSeekResponse>(By(bob_.token) + "seek_id: '" + hers.id() + "'");
  EXPECT_TRUE(ann.ReadUntil("Your challenge was declined."));

  Open("ann", client_ + " seek");
  EXPECT_TRUE(
      Follow({{"ann", "Enter stops.", {"Enter"}}, {"ann", "You have stopped looking.", {}}}));
  EXPECT_THAT(Run("ann", "lobby cancel"), HasSubstr("no open seek"));

  const v1::Seek his = Seek(bob_, "opponent_id: '" + hers.player().id() + "'");
  EXPECT_THAT(Run("ann", "lobby"), HasSubstr("Bob (unrated) challenges you"));
  Process accepting(Command("lobby accept " + his.id().substr(0, 5)), Home("ann"));
  // Sides are drawn, and piped input is read only on the player's turn.
  const v1::Game game = AwaitGame(bob_);
  if (game.x().player_id() == bob_.id) api_.Move(game.id(), bob_.token, 1);
  accepting.Send("resign\n");
  EXPECT_TRUE(accepting.ReadUntil("Bob wins"));
}

TEST_F(TerminalClub, TheFullScreensLobbySeeksAndTakesYouToTheGame) {
  Open("ann", client_);
  ASSERT_TRUE(Follow({{"ann", "Lobby", {"o"}},
                      {"ann", "Nobody else is waiting", {"s"}},
                      {"ann", "You are looking for a game: Ultimate 3m+2s, rated", {}}}));
  Seek(bob_,
       "variant: VARIANT_ULTIMATE rated: true time_control {initial {seconds: 180} increment "
       "{seconds: 2}}");
  ASSERT_TRUE(Shows("ann", "Bob (away)"));
  api_.Resign(AwaitGame(bob_).id(), bob_.token);
  ASSERT_TRUE(
      Follow({{"ann", "took your rating to 1662", {"q"}}, {"ann", "No game is being played", {}}}));
  Seek(bob_, "");
  EXPECT_TRUE(Follow({{"ann", "Bob (unrated) is waiting", {"Down"}},
                      {"ann", "Enter play", {"Enter"}},
                      {"ann", "Bob (away)", {}}}));
}

TEST_F(TerminalClub, ATournamentIsMadePlayedCorrectedAndExported) {
  const std::string made =
      Run("teacher", "tournament create Class Cup --rounds=1 --clock=30m --first_move=30m");
  const std::string id = made.substr(made.find("tournament join ") + 16, 36);
  Open("ann",
       client_ + " tournament join --name=Ann 'https://games.example/?tournament=" + id + "'");
  ASSERT_TRUE(Shows("ann", "Waiting for your next game"));
  api_.Ask<v1::JoinTournamentResponse>(By(bob_.token) + "tournament_id: '" + id + "'");
  EXPECT_THAT(Run("ann", "tournament start " + id), HasSubstr("Only whoever made"));
  EXPECT_THAT(Run("teacher", "tournament start " + id),
              HasSubstr("Class Cup: round 1 of 1, 2 in, Swiss, Classic 30m"));

  const std::string first = AwaitGame(bob_).id();
  ASSERT_TRUE(Shows("ann", "Bob (away)"));
  api_.Resign(first, bob_.token);
  ASSERT_TRUE(Shows("ann", "resigned"));
  ASSERT_TRUE(Shows("ann", "Bob (away)"));
  api_.Resign(AwaitGame(bob_, first).id(), bob_.token);
  EXPECT_TRUE(Shows("ann", "Class Cup: finished"));

  EXPECT_THAT(Run("teacher", "tournament result " + id + " " + first.substr(0, 8) + " draw"),
              HasSubstr("(corrected)"));
  EXPECT_THAT(Run("teacher", "tournament csv " + id), HasSubstr("1,\"Ann\",1.5,"));
  EXPECT_EQ(CountOf(Run("teacher", "tournament export " + id), "[Game "), 2);
}

TEST_F(TerminalClub, ABotPlaysOnThroughRestartsAndKeepsToItsLimit) {
  const std::string pid_file = folder_ / "engine.pid";
  const Words command = Command("bot --max_games=1 --time=5ms --name=Nought --engine='echo $$ >" +
                                pid_file + "; exec " + Binary("tictactoe-engine") + "'");
  std::optional<Process> bot(std::in_place, command, Home("author"));
  const std::string id = bot->ReadUntil("challenge --variant=ultimate ").value_or("");
  const std::string challenge = "variant: VARIANT_ULTIMATE opponent_id: '" + id + "'";
  const Someone cy = NewPlayer(api_, "Cy");
  const std::string classic = "request_id: 'classic' opponent_id: '" + id + "'";
  EXPECT_TRUE(Eventually([&] { return Seek(cy, classic).state() == v1::SEEK_STATE_DECLINED; }));
  Seek(bob_, challenge);
  const std::string game = AwaitGame(bob_).id();
  Exchange(bob_, game);
  Seek(cy, challenge);

  kill(std::stoi(Contents(pid_file)), SIGKILL);
  Exchange(bob_, game);
  Restart(SIGKILL);
  Exchange(bob_, game);
  bot.emplace(command, Home("author"));
  Exchange(bob_, game);
  EXPECT_THAT(api_.List(By(cy.token))->games(), ::testing::IsEmpty());

  api_.Resign(game, bob_.token);
  const std::string second = AwaitGame(cy).id();
  api_.Resign(second, cy.token);
  api_.Do("CreateRematch", second, As(cy.token));
  Exchange(cy, AwaitGame(cy, second).id());
}

TEST_F(TerminalClub, ABotWaitsInTheLobbyAndPlaysItsTournament) {
  const std::string made =
      Run("teacher", "tournament create --variant=ultimate --rounds=1 --games=1");
  const std::string id = made.substr(made.find("tournament join ") + 16, 36);
  Process bot(Command("bot --clock=10m --time=5ms --tournament=" + id +
                      " --engine=" + Binary("tictactoe-engine")),
              Home("author"));
  EXPECT_TRUE(ReadUntil(*api_.WatchLobby(), [](const auto& room) {
    return room.seek_count() == 1 && room.seeks(0).player().engine();
  }));
  Run("teacher", "tournament add " + id + " 1");
  Run("teacher", "tournament start " + id);
  EXPECT_TRUE(Eventually(
      [&] { return CountOf(Run("teacher", "tournament show " + id), "finished") == 1; }));
  EXPECT_THAT(Run("teacher", "tournament show " + id), Not(HasSubstr("forfeit")));
}

}  // namespace
}  // namespace tictactoe::testing
