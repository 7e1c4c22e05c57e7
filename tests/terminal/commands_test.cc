// Finding games again, invitations, and what the client says about input that may be a mistake.
#include <filesystem>

#include "tests/terminal/tmux.h"

namespace tictactoe::testing {
namespace {

class ClientCommands : public TmuxTest {
 protected:
  Ran Shell(const std::string& command, const std::string& input = "",
            const std::string& user = "ann") const {
    return Execute({"sh", "-c", command}, input, {"XDG_STATE_HOME=" + folder_ / user});
  }
  Ran Client(const std::string& arguments, const std::string& input = "") const {
    return Shell(client_ + " " + arguments, input);
  }
  std::string NewGame(const std::string& input) const {
    return Client("play --x_name=A --o_name=B", input).output.substr(5, 36);
  }
};

TEST_F(ClientCommands, JoinedGamesAreListedAndTheLatestUnfinishedIsResumed) {
  EXPECT_THAT(Client("resume").output, HasSubstr("no unfinished game"));
  const std::string own = NewGame("quit\n");
  const auto made = api_.Create("x {open: true} o {name: 'Host'}");
  const std::string& joined = made->game().id();
  Client("join " + joined + "." + made->x_invitation() + " --name=Ann", "quit\n");
  const std::string finished = NewGame("resign\n");
  EXPECT_EQ(Client("list").output, finished + " classic  O won     A vs B\n" + joined +
                                       " classic  X to move Ann vs Host\n" + own +
                                       " classic  X to move A vs B\n");
  EXPECT_THAT(Client("resume", "quit\n").output, StartsWith("Game " + joined));
  Client("resume " + own.substr(0, 7), "5\nquit\n");
  EXPECT_THAT(Client("resume", "quit\n").output, StartsWith("Game " + own));

  EXPECT_EQ(CountOf(Client("list --json").output, "\n"), 3);

  // Release 1.0.0 saved a joined seat without its server.
  ASSERT_TRUE(std::filesystem::remove(folder_ / ("ann/tictactoe/secrets/" + joined + ".server")));
  EXPECT_THAT(Client("list").output, Not(HasSubstr(joined)));
  EXPECT_THAT(Client("resume " + joined.substr(0, 7), "quit\n").output,
              StartsWith("Game " + joined));
}

TEST_F(ClientCommands, AJoinedGameThatIsGoneDoesNotHideTheRest) {
  const std::string own = NewGame("quit\n");
  const auto made = api_.Create("x {open: true}");
  ASSERT_EQ(Client("join " + made->game().id() + "." + made->x_invitation(), "quit\n").code, 0);
  api_.Delete(made->game().id(), made->owner_token());
  EXPECT_EQ(Client("list").output, own + " classic  X to move A vs B\n");
}

TEST_F(ClientCommands, TheStartOfAnIdMustNameOneKnownGame) {
  std::map<char, std::string> by_first_digit;
  std::string id = NewGame("5\nquit\n");
  while (by_first_digit.emplace(id[0], id).second) id = NewGame("5\nquit\n");
  const Ran ambiguous = Client("delete " + id.substr(0, 1));
  EXPECT_EQ(ambiguous.code, 1);
  EXPECT_THAT(ambiguous.output, HasSubstr(id));
  EXPECT_THAT(ambiguous.output, HasSubstr(by_first_digit[id[0]]));
  EXPECT_THAT(Client("export " + absl::AsciiStrToUpper(id.substr(0, 8))).output, HasSubstr(id));
  EXPECT_THAT(Client("analyze " + id.substr(0, 13)).output, StartsWith("Best move"));
  EXPECT_THAT(Client("delete ''").output, HasSubstr("empty"));
  EXPECT_THAT(Client("show " + api_.Create()->game().id().substr(0, 8)).output,
              HasSubstr("needs its whole id"));
}

TEST_F(ClientCommands, AFlagThatACommandWouldIgnoreIsRefused) {
  for (const auto& [arguments, flag] : {std::pair("play --position='x........ o'", "--position"),
                                        {"host --bot 3", "--bot"},
                                        {"play --name=Ann", "--name"},
                                        {"list -clock=5m", "--clock"}}) {
    const Ran ran = Client(arguments);
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.output, StartsWith(flag + std::string(" does nothing with ")));
  }
  EXPECT_EQ(Shell("TICTACTOE_BOT=3 " + client_ + " list").code, 0);
  EXPECT_EQ(Execute({Binary("tictactoe-engine"), "replay", "-", "--depth=3"}, "5").code, 1);
}

TEST_F(ClientCommands, SpansCanBeInDays) {
  Client("play --bot=1 --clock=1d/move --first_move=2d12h", "quit\n");
  const v1::TimeControl control = GameOf("ann").time_control();
  EXPECT_EQ(control.per_move().seconds(), 24 * 3600);
  EXPECT_EQ(control.first_move().seconds(), 60 * 3600);
}

TEST_F(ClientCommands, AnalysisIsTheSameEachTimeAndNumbersMovesAsExportDoes) {
  EXPECT_EQ(Client("analyze --all_moves 55 51").output, Client("analyze --all_moves 55 51").output);
  const std::string id = NewGame("1\n4\n2\n5\n3\n");
  EXPECT_THAT(Client("analyze " + id).output, HasSubstr("at move 2, by playing 4."));
  const std::string record = Client("export " + id).output;
  EXPECT_THAT(record, HasSubstr("1. 1 2. 4 3. 2"));
  const Ran both = Execute({Binary("tictactoe-engine"), "replay", "-"}, record + record);
  EXPECT_EQ(CountOf(both.output, "X wins"), 2) << both.output;
}

TEST_F(ClientCommands, JoinTakesALinkButNotItsServer) {
  const auto made = api_.Create("x {open: true}");
  const std::string link = "https://games.invalid/play/?game=" + made->game().id();
  EXPECT_THAT(Client("join '" + link + "'").output, HasSubstr("holds no invitation"));
  EXPECT_THAT(Client("join " + kNoGame + ".abc").output, HasSubstr("name it with --server"));
  EXPECT_EQ(Client("join '" + link + "#invitation=" + made->x_invitation() + "'", "resign\n").code,
            0);
  EXPECT_THAT(Client("show '" + link + "'").output, HasSubstr("X resigned."));
}

TEST_F(ClientCommands, HostGivesALinkIfTheServerHasAPage) {
  const Server with_page({"--public_url=https://games.invalid/play"});
  const std::string client = Binary("tictactoe") + " --server=" + with_page.address();
  Open("ann", client + " host --as=o");
  const std::string link = LineAfter("ann", "Or in a browser:");
  EXPECT_THAT(link, StartsWith("https://games.invalid/play/?game=" + IdIn(JoinCommand("ann")) +
                               "#invitation="));
  EXPECT_TRUE(Shows("ann", "works only on this machine"));
  Process script({"sh", "-c", "exec " + client + " resume --json"},
                 {"XDG_STATE_HOME=" + folder_ / "ann"});
  EXPECT_THAT(script.ReadUntil("{\"joinCode\":").value_or(""),
              ::testing::EndsWith(",\"joinUrl\":\"" + link + "\"}"));
  EXPECT_EQ(Shell(client + " join '" + link + "'", "resign\n", "bob").code, 0);
  EXPECT_TRUE(Shows("ann", "X resigned."));
}

TEST_F(ClientCommands, AnInvitationToASecuredServerWorksAsPrintedAndHoldsNoKey) {
  const std::string cert = folder_ / "Ann's server.pem";
  ASSERT_EQ(Execute({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                     "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=games", "-addext",
                     "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", folder_ / "tls.key"})
                .code,
            0);
  const std::string key = "--api_key_file=" + folder_.Write("api.key", "sesame\n");
  const Server secured({"--tls_cert=" + cert, "--tls_key=" + folder_ / "tls.key", key});
  Open("ann", Binary("tictactoe") + " host --as=o --server=" + secured.address() + " " + key +
                  " --tls_ca=\"" + cert + "\"");
  const std::string command = JoinCommand("ann");
  EXPECT_TRUE(Shows("ann", "They need one of the server's API keys in"));
  EXPECT_EQ(CountOf(Screen("ann"), "sesame"), 0);
  const Ran joined = Shell(command, "resign\n", "bob");
  EXPECT_EQ(joined.code, 0) << joined.output;
  EXPECT_TRUE(Shows("ann", "X resigned."));
}

TEST_F(ClientCommands, AMoveTakenForANameIsPointedOut) {
  const Ran ran = Client("play 2>&1 >/dev/null", "5\nresign\nquit\n");
  EXPECT_THAT(ran.output,
              StartsWith("Took \"5\" as X's name. To start with the moves, give --x_name"));
  EXPECT_THAT(ran.output, HasSubstr("Took \"resign\" as O's name."));
  EXPECT_EQ(GameOf("ann").x().name(), "5");
  EXPECT_EQ(Client("play 2>&1 >/dev/null", "Ann\nR2D2\nquit\n").output, "");
  EXPECT_THAT(Client("--help").output, HasSubstr("| tictactoe play --x_name=Ann --o_name=Bob"));
}

TEST_F(ClientCommands, WhatTheServerCutsIsPointedOut) {
  for (const char* game : {"1 3 4", "1 3 4 8 7"}) {
    const Ran ran = Client(std::string("analyze --json --time=9s 2>&1 >/dev/null ") + game);
    EXPECT_EQ(ran.code, 0);
    EXPECT_THAT(ran.output, HasSubstr("at most 5s about a position, so --time=9s is cut"));
  }
  EXPECT_THAT(Client("analyze --time=5s 1 3 4").output, StartsWith("Best move"));
}

TEST_F(ClientCommands, TheLineModeHasRulesAndAscii) {
  const Ran ran = Client("play --bot=1 --ascii --opening='12 21 13 31 11 52'", "rules\nquit\n");
  EXPECT_THAT(ran.output, HasSubstr("There are nine small boards."));
  EXPECT_THAT(ran.output, HasSubstr("#=== 2 ===#"));
  EXPECT_TRUE(std::ranges::all_of(ran.output, absl::ascii_isascii));
}

TEST_F(ClientCommands, TheSamplePlaysAWholeGame) {
  const Ran ran = Execute({Binary("tictactoe-sample"), server_.address()});
  ASSERT_EQ(ran.code, 0) << ran.output;
  const v1::Game game = api_.Get(ran.output.substr(5, 36))->game();
  EXPECT_EQ(game.state(), v1::GAME_STATE_FINISHED);
  EXPECT_THAT(ran.output, HasSubstr(game.record()));
}

}  // namespace
}  // namespace tictactoe::testing
