// A UGI program in a seat.
#include "absl/strings/str_cat.h"
#include "tests/terminal/tmux.h"

namespace tictactoe::testing {
namespace {

class EngineSeat : public TmuxTest {
 protected:
  // An engine that logs what it is told, and runs `on_go` and `on_stop` as shell commands.
  std::string Scripted(const std::string& on_go, const std::string& on_stop = ":") const {
    const std::string script = absl::StrCat(
        "while read -r line; do echo \"$line\" >>", log_, "; case $line in\n",
        "ugi) printf 'id name Scripted\\r\\noption name Tiebreak type combo\\r\\nugiok\\r\\n';;\n",
        "isready) echo readyok;;\n", "go*) ", on_go, ";;\n", "stop) ", on_stop, ";;\n",
        "esac; done");
    return "--engine=sh " + folder_.Write("engine.sh", script);
  }
  Words Command(Words words) const {
    words.insert(words.begin(), {Binary("tictactoe"), "--server=" + server_.address()});
    return words;
  }
  bool Told(const std::string& text) const {
    return Eventually([&] { return CountOf(Contents(log_), text) > 0; });
  }
  static std::string CodeOf(const v1::CreateGameResponse& made) {
    return made.game().id() + "." + made.o_invitation();
  }

  const std::string log_ = folder_ / "engine.log";
  const std::string ours_ = "--engine=" + Binary("tictactoe-engine");
  const Words home_ = {"XDG_STATE_HOME=" + folder_ / "home"};
};

TEST_F(EngineSeat, NoSeatIsTakenUntilTheEngineHasLoaded) {
  const std::string gate = folder_ / "gate";
  const std::string slow =
      folder_.Write("slow.sh", absl::StrCat("while read -r line; do echo \"$line\" >>", log_,
                                            "; [ \"$line\" != uginewgame ] || until [ -e ", gate,
                                            " ]; do sleep 0.05; done; echo \"$line\"; done | ",
                                            Binary("tictactoe-engine")));
  const auto made = api_.Create("variant: VARIANT_ULTIMATE o {open: true}");
  Process guest(Command({"join", CodeOf(made.response), "--engine=sh " + slow}), home_);
  ASSERT_TRUE(Told("uginewgame"));
  EXPECT_EQ(api_.Get(made->game().id())->game().state(), v1::GAME_STATE_WAITING);
  folder_.Write("gate", "");
  EXPECT_TRUE(Eventually([&] { return !api_.Get(made->game().id())->game().o().open(); }));
}

TEST_F(EngineSeat, TwoEnginesPlayAcrossARestartWhileATerminalWatches) {
  // This engine's moves after the first wait until the file exists.
  const std::string gate = folder_ / "gate";
  const std::string gated = folder_.Write(
      "gated.sh", absl::StrCat("while read -r line; do case $line in *moves*) until [ -e ", gate,
                               " ]; do sleep 0.05; done;; esac; echo \"$line\"; done | ",
                               Binary("tictactoe-engine")));
  Open("ann", client_ + " host --name=Ann --engine='sh " + gated + "' --clock=10m --time=1ms");
  const std::string join = JoinCommand("ann");
  Open("cat", client_ + " watch " + IdIn(join));
  ASSERT_TRUE(Shows("cat", "q leave"));
  Process guest({"sh", "-c", join + " --time=1ms " + ours_}, home_);
  guest.CloseInput();
  ASSERT_TRUE(guest.ReadUntil("Move 2:"));
  server_.Stop(SIGKILL);
  folder_.Write("gate", "");
  ASSERT_TRUE(guest.ReadUntil("reconnecting"));
  server_.Start();

  EXPECT_EQ(guest.Wait(), 0) << guest.output();
  const v1::Game game = api_.Get(IdIn(join))->game();
  EXPECT_THAT(game.end_reason(), ::testing::AnyOf(v1::END_REASON_LINE, v1::END_REASON_NO_MOVES));
  EXPECT_THAT(game.o().name(), StartsWith("tictactoe "));
  for (const char* user : {"ann", "cat"}) EXPECT_TRUE(Shows(user, "v review"));
}

TEST_F(EngineSeat, ItIsToldTheClockAndTheTiebreak) {
  const std::string engine = Scripted("exit");
  Execute(Command({"play", "--bot=1", "--variant=ultimate", "--tiebreak=most_boards",
                   "--clock=1000s+3s", "--opening=55 53", engine}),
          "", home_);
  EXPECT_THAT(Contents(log_), ::testing::ContainsRegex(
                                  "setoption name Tiebreak value most_boards\nuginewgame\nisready\n"
                                  "position startpos moves e5 f6\n"
                                  "go p1time 9[0-9]{5} p2time 1000000 p1inc 3000 p2inc 3000\n"));
  Execute(Command({"play", "--bot=1", "--clock=100s/move", engine}), "", home_);
  EXPECT_THAT(Contents(log_),
              ::testing::ContainsRegex("position startpos\ngo movetime [4-9][0-9]{4}\n"));
}

TEST_F(EngineSeat, ATakebackDiscardsTheSearchThatItInterrupts) {
  const auto made = api_.Create(kAllowAll + "variant: VARIANT_ULTIMATE o {open: true}");
  const std::string& id = made->game().id();
  // The first search ends only when stopped, with a move that is legal in both positions.
  const std::string engine =
      Scripted("[ -z \"$stopped\" ] || echo bestmove d4", "stopped=1; echo bestmove d5");
  const Process guest(Command({"join", CodeOf(made.response), "--time=10m", engine}), home_);
  ASSERT_TRUE(Eventually([&] { return api_.Move(id, made->x_token(), 55).outcome == "OK"; }));
  ASSERT_TRUE(Told("go movetime 600000"));
  api_.Do("MakeOffer", id, As(made->x_token()) + "kind: OFFER_KIND_TAKEBACK");
  ASSERT_TRUE(Told("stop"));
  api_.Move(id, made->x_token(), 15);
  EXPECT_TRUE(Eventually([&] { return api_.Get(id)->game().record() == "15 57"; }))
      << guest.output();

  api_.Do("MakeOffer", id, As(made->x_token()) + "kind: OFFER_KIND_DRAW");
  EXPECT_TRUE(
      Eventually([&] { return CountOf(guest.output(), "Scripted (O) declined the draw."); }));
}

TEST_F(EngineSeat, OneThatFailsIsNamedWithItsLastOutputAndTheSeatCanBeResumed) {
  std::string resume;
  for (const auto& [on_go, complaint] : {
           std::pair("exit 3", "exited with code 3"),
           {"echo bestmove a1", "played the illegal move a1"},
           {"echo bestmove z0", "played \"z0\", which is not a square"},
           {"sleep 600", "has hung"},
       }) {
    const std::string engine = Scripted(std::string("printf 'oh \\033[2Jno\\n' >&2; ") + on_go);
    const Ran ran =
        Execute(Command({"play", "--bot=1", "--opening=55 53", "--time=1ms", engine}), "", home_);
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.output, HasSubstr("The engine `" + engine.substr(9) + "` " + complaint));
    EXPECT_THAT(ran.output, HasSubstr("\n  oh \\u001b[2Jno\n"));
    resume = ran.output.substr(ran.output.find("To resume: ") + 11);
  }
  folder_.Write("engine.sh", "exec " + Binary("tictactoe-engine"));
  const Ran resumed = Execute({"sh", "-c", resume.substr(0, resume.find('\n'))}, "", home_);
  EXPECT_EQ(resumed.code, 0) << resumed.output;
  EXPECT_THAT(resumed.output, HasSubstr("Move 9:"));
}

// The server refuses such a name, but an engine can still say it.
TEST_F(EngineSeat, ControlsInItsNameAndOutputReachTheFullScreenAsText) {
  const std::string engine = folder_.Write("loud.sh", R"(while read -r line; do case $line in
    ugi) printf 'id name \033]2;t\007\nugiok\n';;
    isready) echo readyok;;
    go*) printf 'info \033]2;t\007\n'; exit 3;;
  esac; done)");
  Open("ann", client_ + " play --as=o --engine='sh " + engine + "'");
  EXPECT_TRUE(Follow({{"ann", R"(O  \u001b]2;t\u0007)", {"Enter"}},
                      {"ann", "info \\u001b]2;t\\u0007\nexit 1", {}}}));
  EXPECT_NE(Ask("ann", "#{pane_title}"), "t");
}

TEST_F(EngineSeat, OneThatLosesOnTimeIsNamedToo) {
  const Ran ran = Execute(Command({"play", "--bot=1", "--clock=1s", Scripted(":")}), "", home_);
  // On a busy machine, the game can end before the engine is asked.
  EXPECT_EQ(CountOf(ran.output, "gave no move before its time ran out"),
            CountOf(Contents(log_), "go "));
  EXPECT_THAT(ran.output, HasSubstr("ran out of time."));
}

TEST_F(EngineSeat, NoSeatIsTakenForOneThatCannotPlay) {
  const auto ultimate = api_.Create("variant: VARIANT_ULTIMATE o {open: true}");
  const auto classic = api_.Create("o {open: true}");
  EXPECT_THAT(
      Execute(Command({"join", CodeOf(ultimate.response), "--engine=./no-such-engine"}), "", home_)
          .output,
      HasSubstr("not found"));
  EXPECT_THAT(Execute(Command({"join", CodeOf(classic.response), ours_}), "", home_).output,
              HasSubstr("only Ultimate"));
  for (const auto* made : {&ultimate, &classic}) {
    EXPECT_TRUE(api_.Get(made->response.game().id())->game().o().open());
  }
}

TEST_F(EngineSeat, APersonCanPlayAgainstItAndTakeAMoveBack) {
  const Ran ran = Execute(Command({"play", "--as=o", "--allow=all", Scripted("echo bestmove d4")}),
                          "55\nundo\n15\nquit\n", home_);
  EXPECT_EQ(ran.code, 0) << ran.output;
  EXPECT_THAT(ran.output, HasSubstr("X took a move back."));
  EXPECT_EQ(GameOf("home").record(), "15 57");
}

}  // namespace
}  // namespace tictactoe::testing
