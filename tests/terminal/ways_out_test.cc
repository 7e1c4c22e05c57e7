// However the client leaves or is stopped, the terminal is as it was found.
#include "tests/terminal/tmux.h"

namespace tictactoe::testing {
namespace {

// The parameter is the flag that picks the mode.
class WaysOut : public TmuxTest, public ::testing::WithParamInterface<const char*> {
 protected:
  // Unlike bash, this shell does not put the terminal right itself.
  WaysOut() {
    Open("ann", "ulimit -c 0; PS1='ready> ' dash -i");
    EXPECT_TRUE(Shows("ann", "ready>"));
    found_ = State();
  }

  std::string State() const {
    return Execute({"stty", "-g", "-F", Ask("ann", "#{pane_tty}")}).output +
           Ask("ann", "#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_cursor_flag}");
  }

  // The client runs under a script, as it does under deploy/run. Gives its process id.
  pid_t Start() const {
    const std::string client = folder_.Write("client", "echo $$ >" + folder_ / "pid" + "; exec " +
                                                           client_ + " play --bot=1 " + GetParam());
    Type("ann", "clear; sh -c 'trap : INT QUIT; sh " + client + "; echo \"code $?.\"'");
    EXPECT_TRUE(Eventually([&] { return State() != found_; }));
    EXPECT_TRUE(Shows("ann", *GetParam() == '\0' ? "your move" : "your cell"));
    return std::stoi(Contents(folder_ / "pid"));
  }

  void ExpectLeft(int code) const {
    ASSERT_TRUE(Shows("ann", "code " + std::to_string(code) + "."));
    EXPECT_EQ(State(), found_) << "after code " << code;
  }

  std::string found_;
};

TEST_P(WaysOut, QuittingAndCtrlCRestoreTheTerminalAndSayHowToResume) {
  Start();
  Press("ann", *GetParam() == '\0' ? Words{"q"} : Words{"quit", "Enter"});
  ExpectLeft(0);
  EXPECT_TRUE(Shows("ann", "To resume: "));
  Start();
  Press("ann", {"C-c"});
  ExpectLeft(130);
  EXPECT_TRUE(Shows("ann", "To resume: "));
}

TEST_P(WaysOut, SignalsAndFailuresRestoreTheTerminal) {
  for (const int signal : {SIGTERM, SIGHUP, SIGQUIT, SIGABRT}) {
    kill(Start(), signal);
    ExpectLeft(128 + signal);
  }
  Start();
  Execute({"sh", "-c", client_ + " delete " + GameOf("ann").id()}, "",
          {"XDG_STATE_HOME=" + folder_ / "ann"});
  ExpectLeft(1);
}

TEST_P(WaysOut, CtrlZRestoresTheTerminalAndTheGameGoesOnAfterFg) {
  const pid_t pid = Start();
  const std::string playing = State();
  for (const bool by_key : {true, false}) {
    if (by_key) Press("ann", {"C-z"});
    if (!by_key) kill(pid, SIGTSTP);
    ASSERT_TRUE(Eventually([&] {
      return State() == found_ && CountOf(Screen("ann"), "Stopped") > 0;
    })) << Screen("ann");
    Type("ann", "clear; fg");
    ASSERT_TRUE(Eventually([&] { return State() == playing; })) << State() << playing;
  }
  Type("ann", "5");
  EXPECT_TRUE(Eventually([&] { return GameOf("ann").record().starts_with("5"); }));
  Press("ann", {"C-c"});
  ExpectLeft(130);
}

INSTANTIATE_TEST_SUITE_P(BothModes, WaysOut, ::testing::Values("", "--plain"),
                         [](const auto& mode) {
                           return *mode.param == '\0' ? "FullScreen" : "Plain";
                         });

}  // namespace
}  // namespace tictactoe::testing
