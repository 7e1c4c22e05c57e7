// The menu that a bare `tictactoe` opens.
#include "tests/terminal/tmux.h"

namespace tictactoe::testing {
namespace {

using Menu = TmuxTest;

TEST_F(Menu, AGameIsMadeLeftAndFoundAgain) {
  Open("ann", client_);
  ASSERT_TRUE(Follow({
      {"ann", "My games", {"m"}},
      {"ann", "You have no games", {"Enter"}},
      {"ann", "New game", {"r"}},
      {"ann", "sends your opponent to the board", {"Enter"}},
      {"ann", "New game", {"Enter"}},
      {"ann", "The computer", {"Down", "Right", "Down", "Left", "Down", "Down"}},
      {"ann", "None", {"Right", "Right", "Right", "Right"}},
      {"ann", "15m+10s", {"Down", "C-u", "Zoëq", "BSpace", "Enter"}},
      {"ann", "Zoë (X): your move, in any open board.", {"Enter"}},
      {"ann", "1. 55", {"q"}},
      {"ann", "My games", {"Down", "Enter"}},
      {"ann", "Ultimate  YOUR TURN  Zoë vs Bot level 2", {"Enter"}},
      {"ann", "1. 55", {"q"}},
      {"ann", "My games", {"q"}},
      {"ann", "exit 0", {}},
  }));
  EXPECT_EQ(GameOf("ann").time_control().increment().seconds(), 10);
}

TEST_F(Menu, AFriendJoinsByPastingTheWholeCommand) {
  Open("ann", client_);
  Open("bob", client_);
  ASSERT_TRUE(Follow({{"ann", "New game", {"n"}}, {"ann", "The computer", {"Left", "Enter"}}}));
  EXPECT_TRUE(Follow({
      {"bob", "Join", {"i"}},
      {"bob", "Paste the code", {"nonsense", "Enter"}},
      {"bob", "That is not a join code.", {"C-u"}},
  }));
  Paste("bob", JoinCommand("ann") + "\n");
  Press("bob", {"Enter"});
  EXPECT_TRUE(Follow({{"bob", "bob (you)", {}}, {"ann", "ann (X): your move.", {}}}));
  EXPECT_EQ(CountOf(Screen("ann"), "join"), 0) << Screen("ann");
}

TEST_F(Menu, MyGamesHasTheGameOfASeatLinkAndStaysCurrent) {
  const auto made = api_.Create();
  const std::string link =
      "http://games.example/?game=" + made->game().id() + "#seat=" + made->x_token();
  Execute({"sh", "-c", client_ + " resume '" + link + "'"}, "quit\n",
          {"XDG_STATE_HOME=" + folder_ / "ann"});
  Open("ann", client_);
  ASSERT_TRUE(Follow({{"ann", "My games", {"m"}}, {"ann", "YOUR TURN", {}}}));
  api_.Move(made->game().id(), made->x_token(), 5);
  EXPECT_TRUE(Shows("ann", "O to move"));
}

TEST_F(Menu, WithNoServerItSaysSoAndStaysOpen) {
  server_.Stop(SIGTERM);
  Open("ann", client_);
  EXPECT_TRUE(Follow({{"ann", "My games", {"m"}},
                      {"ann", "No server answers at", {"Enter"}},
                      {"ann", "New game", {}}}));
}

TEST_F(Menu, APipeOrADumbTerminalGetsLines) {
  EXPECT_THAT(Execute({Binary("tictactoe")}).output, StartsWith("Expected play"));
  for (const char* term : {"dumb", "no-such-terminal"}) {
    Open(term, std::string("TERM=") + term + " " + client_ + " play --x_name=A --o_name=B");
    EXPECT_TRUE(
        Follow({{term, "A (X), your cell:", {"5", "Enter"}}, {term, "B (O), your cell:", {}}}));
  }
}

}  // namespace
}  // namespace tictactoe::testing
