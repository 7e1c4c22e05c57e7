// The client's line mode in real 80x24 terminals.
#include "tests/terminal/tmux.h"

namespace tictactoe::testing {
namespace {

class Terminal : public TmuxTest {
 protected:
  const std::string plain_ = client_ + " --plain";
};

TEST_F(Terminal, TwoFriendsAndAWatcherPlayAcrossARestart) {
  Open("ann", plain_ + " host --name=Ann --clock=5m+3s");
  const std::string command = JoinCommand("ann");
  Open("bob", command + " --plain --name=Bob");
  Open("cat", plain_ + " watch " + command.substr(command.find(" join ") + 6, 36));
  ASSERT_TRUE(Shows("ann", "O 05:00] Ann (X), your cell:"));
  Type("ann", "1");
  ASSERT_TRUE(Shows("bob", "Bob (O), your cell:"));
  ASSERT_TRUE(Shows("cat", "Move 1: X played 1."));

  server_.Stop(SIGKILL);
  ASSERT_TRUE(Shows("ann", "reconnecting"));
  Type("bob", "3");
  server_.Start();
  for (const auto& [user, seen, cell] :
       {std::tuple("ann", "Move 2", "4"), {"bob", "Move 3", "8"}, {"ann", "Move 4", "7"}}) {
    ASSERT_TRUE(Shows(user, seen));
    Type(user, cell);
  }
  EXPECT_TRUE(Shows("cat", "Ann wins\nexit 0"));
  for (const char* user : {"ann", "bob"}) {
    ASSERT_TRUE(Shows(user, "Ann wins\nType rematch"));
    Type(user, "");
    EXPECT_TRUE(Shows(user, "exit 0"));
  }
}

TEST_F(Terminal, TwoFriendsTakeBackAgreeADrawAndPlayAgain) {
  Open("ann", plain_ + " host --name=Ann");
  Open("bob", JoinCommand("ann") + " --plain --name=Bob");
  for (const auto& [user, seen, line] : {
           std::tuple("ann", "Ann (X), your cell:", "5"),
           {"ann", "Bob (O) to move", "undo"},
           {"bob", "Ann (X) asks to take a move back. Type accept or decline.", "accept"},
           {"ann", "Ann (X) took a move back.", "1"},
           {"bob", "Move 1: X played 1.", "draw"},
           {"ann", "Bob (O) offers a draw.", "decline"},
           {"bob", "Ann (X) declined the draw.", "2"},
           {"ann", "Move 2: O played 2.", "draw"},
           {"bob", "Ann (X) offers a draw.", "accept"},
           {"ann", "It is a draw", "rematch"},
           {"bob", "Your opponent wants a rematch.", "rematch"},
           {"bob", "Bob (X), your cell:", "abort"},
           {"ann", "The game was aborted by Bob (X).\nNo result", "quit"},
       }) {
    ASSERT_TRUE(Shows(user, seen));
    Read();
    Type(user, line);
  }
  EXPECT_TRUE(Shows("ann", "exit 0"));
}

TEST_F(Terminal, UltimateFitsTheScreenAndCtrlCSaysHowToResume) {
  const std::string play =
      plain_ + " play --variant=ultimate --x_name=A --o_name=B --opening='12 21 13 31 11 52'";
  Open("colour", play);
  Open("plain", "NO_COLOR=1 " + play);
  for (const char* user : {"colour", "plain"}) {
    ASSERT_TRUE(Shows(user, "your cell in board 2:"));
    for (const char* part : {"A (X) vs B (O)", "X won", "┏━━━ 2 ━━━┓", "[O]"})
      EXPECT_EQ(CountOf(Screen(user), part), 1) << part << Screen(user);
  }
  EXPECT_GT(CountOf(Screen("colour", "-pe"), "\033["), 0);
  EXPECT_EQ(CountOf(Screen("plain", "-pe"), "\033["), 0);
  Tmux({"send-keys", "-t", "plain:", "C-c"});
  EXPECT_TRUE(Shows("plain", "To resume: "));
  EXPECT_TRUE(Shows("plain", "exit 130"));
}

TEST_F(Terminal, ALineCanBeEditedAndRecalledAndOutlastsTheOpponentsMove) {
  const auto made = api_.Create("variant: VARIANT_ULTIMATE o {open: true}");
  const std::string& id = made->game().id();
  Open("bob", plain_ + " join " + id + "." + made->o_invitation());
  ASSERT_TRUE(Follow({{"bob", "X to move...", {"ules", "C-a", "r", "Enter"}},
                      {"bob", "There are nine small boards.", {"Up"}},
                      {"bob", "a draw.\nX to move... rules", {"C-u", "39", "BSpace"}},
                      {"bob", "X to move... 3", {}}}));
  api_.Move(id, made->x_token(), 55);
  ASSERT_TRUE(Follow({{"bob", "your cell in board 5: 3", {"Left", "5", "Enter"}},
                      {"bob", "Move 2: O played 53.", {"C-d"}},
                      {"bob", "The input ended before the game did.", {}},
                      {"bob", "exit 1", {}}}));
}

}  // namespace
}  // namespace tictactoe::testing
