// The sample client in real 80x24 terminals.
#include "tests/end_to_end/fixture.h"

namespace tictactoe::testing {
namespace {

class Terminal : public ServerTest {
 protected:
  ~Terminal() override { Tmux({"kill-server"}); }

  std::string Tmux(Words words) const {
    words.insert(words.begin(), {"tmux", "-u", "-f", "/dev/null", "-S", folder_ / "tmux"});
    return Execute(words).output;
  }
  void Open(const std::string& user, const std::string& command) const {
    Tmux({"new-session", "-d", "-x80", "-y24", "-s", user, "-e", "XDG_STATE_HOME=" + folder_ / user,
          "sh", "-c", "trap : INT; unset NO_COLOR; " + command + "; echo exit $?; read -r _"});
  }
  void Type(const std::string& user, const std::string& line) const {
    Tmux({"send-keys", "-t", user + ":", line, "Enter"});
  }
  std::string Screen(const std::string& user, const std::string& flags = "-pJ") const {
    return Tmux({"capture-pane", flags, "-t", user + ":"});
  }
  ::testing::AssertionResult Shows(const std::string& user, const std::string& text) const {
    if (Eventually([&] { return CountOf(Screen(user), text) > 0; }))
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << Screen(user);
  }
  std::string JoinCommand(const std::string& host) const {
    EXPECT_TRUE(Shows(host, "Waiting for a player"));
    const std::string screen = Screen(host);
    const std::string command = screen.substr(screen.find("joins with:\n") + 12);
    return command.substr(0, command.find('\n'));
  }

  const std::string client_ = Binary("tictactoe") + " --server=" + server_.address();
};

TEST_F(Terminal, TwoFriendsAndAWatcherPlayAcrossARestart) {
  Open("ann", client_ + " host --name=Ann --clock=5m+3s");
  const std::string command = JoinCommand("ann");
  Open("bob", command + " --name=Bob");
  Open("cat", client_ + " watch " + command.substr(command.find(" join ") + 6, 36));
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
  Open("ann", client_ + " host --name=Ann");
  Open("bob", JoinCommand("ann") + " --name=Bob");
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
           {"ann", "The game was aborted.\nNo result", "quit"},
       }) {
    ASSERT_TRUE(Shows(user, seen));
    Type(user, line);
  }
  EXPECT_TRUE(Shows("ann", "exit 0"));
}

TEST_F(Terminal, UltimateFitsTheScreenAndCtrlCSaysHowToResume) {
  const std::string play =
      client_ + " play --variant=ultimate --x_name=A --o_name=B --opening='12 21 13 31 11 52'";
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

}  // namespace
}  // namespace tictactoe::testing
