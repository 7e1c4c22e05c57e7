// The command lines of all the programs, the engine's commands and the match runner.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

using ::testing::EndsWith;

TEST(Programs, HelpListsOnlyOurFlagsAndSucceeds) {
  for (const char* name : {"tictactoe", "tictactoe-server", "tictactoe-engine"}) {
    const Ran help = Execute({Binary(name), "--help"});
    EXPECT_EQ(help.code, 0);
    EXPECT_THAT(help.output, HasSubstr("Examples:"));
    EXPECT_THAT(help.output, Not(HasSubstr("flagfile")));
    EXPECT_THAT(Execute({Binary(name), "--version"}).output, StartsWith(name + std::string(" 1.")));
    EXPECT_EQ(Execute({Binary(name), "--no_such_flag"}).code, 1);
    EXPECT_EQ(Execute({Binary(name), "no-such-command"}, "", {"TICTACTOE_STORE=memory"}).code, 1);
  }
}

TEST(Programs, TheServerChecksItsFlags) {
  ExpectNoStart({"--store=mysql://x"}, "sqlite:PATH, memory or postgresql");
  ExpectNoStart({"--listen=nowhere"}, "HOST:PORT");
  ExpectNoStart({"--retention=-1s"}, "--retention must be from");
  ExpectNoStart({"--log_format=xml"}, "text or json");
  ExpectNoStart({}, "TICTACTOE_MAX_GAMES", {"env", "TICTACTOE_MAX_GAMES=many"});
}

TEST(Programs, TheServerKeepsItsGamesInTheStateFolderByDefault) {
  const Scratch folder;
  Process server({Binary("tictactoe-server")},
                 {"XDG_STATE_HOME=" + folder.path(), "TICTACTOE_LISTEN=127.0.0.1:0"});
  EXPECT_EQ(Api(server.ReadUntil("listening on ").value()).Create().outcome, "OK");
  EXPECT_THAT(Contents(folder / "tictactoe/games.db"), StartsWith("SQLite"));
}

TEST(Programs, AServerWithNoFilesToRereadOutlivesSighup) {
  Process server({"env", "--default-signal=HUP", Binary("tictactoe-server"), "--store=memory",
                  "--listen=127.0.0.1:0"});
  const Api api(server.ReadUntil("listening on ").value());
  server.Signal(SIGHUP);
  EXPECT_EQ(api.Create().outcome, "OK");
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
}

TEST(Programs, TheEngineCountsAndReplays) {
  const std::string engine = Binary("tictactoe-engine");
  EXPECT_EQ(Execute({engine, "perft", "--variant=ultimate", "--depth=3"}).output, "6336\n");
  EXPECT_EQ(Execute({engine, "perft", "--variant=ultimate", "--moves=55"}).output, "8\n");
  EXPECT_THAT(Execute({engine, "replay", "-"}, "1 3 4 8 7").output, EndsWith("X wins\n"));
  const Ran bad = Execute({engine, "replay", "-"}, "1 3 3");
  EXPECT_EQ(bad.code, 1);
  EXPECT_THAT(bad.output, HasSubstr("taken"));
  EXPECT_THAT(Execute({engine, "replay", "/no/such/file"}).output, HasSubstr("No such file"));
  EXPECT_THAT(Execute({engine}, "ugi\nquery p1turn\n").output, EndsWith("ugiok\nresponse true\n"));
}

TEST(EngineProgram, GoInfiniteWaitsForStopEvenWithAProof) {
  Process engine({Binary("tictactoe-engine")});
  engine.Send("position fen xxxxxxxx1/oo1oo1oo1/o1o6/9/9/9/9/9/9 X 0 0000\ngo infinite\n");
  ASSERT_TRUE(engine.ReadUntil("proof win")) << engine.output();
  engine.Send("isready\n");
  EXPECT_EQ(engine.ReadLine(), "readyok");
  engine.Send("stop\n");
  EXPECT_EQ(engine.ReadLine(), "bestmove i9");
}

TEST(Match, PlaysBothProtocolsAndPassesOverNonsense) {
  const Scratch folder;
  const std::string first_offer = folder.Write("first-offer", R"(
      while read -r _ && read -r count && read -r move; do
        while [ $((count -= 1)) -gt 0 ]; do read -r _; done
        printf 'thinking\n99 99\n\377\n\n%s a remark\n' "$move"
      done)");
  const std::string engine = "ugi,Level=6:" + Binary("tictactoe-engine");
  const Ran played =
      Execute({Binary("tictactoe-match"), "--games=4", engine, "codingame:sh " + first_offer});
  EXPECT_THAT(played.output, HasSubstr("4 games: +4 =0 -0"));
  EXPECT_EQ(CountOf(played.output, " 0 forfeits"), 2);

  for (const char* broken :
       {"ugi:true", "ugi:printf 'ugiok\\nreadyok\\nbestmove\\n'", "codingame:echo 4 4; echo 4 4"}) {
    const Ran ran = Execute({Binary("tictactoe-match"), "--games=2", engine, broken});
    EXPECT_EQ(ran.code, 0);
    EXPECT_THAT(ran.output, HasSubstr("2 forfeits")) << broken;
  }
}

}  // namespace
}  // namespace tictactoe::testing
