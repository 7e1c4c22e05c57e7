// Callers that share no code with the server: grpcurl, Python, and the commands in the manual.
#include <filesystem>
#include <sstream>

#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

class Callers : public ServerTest {
 protected:
  Callers() : Callers("127.0.0.1:" + std::to_string(FreePort())) {}
  explicit Callers(const std::string& http_address)
      : ServerTest({"--http_listen=" + http_address}), http_address_(http_address) {}

  std::string Grpcurl(const Words& words, const std::string& data = "{}") const {
    Words command = {"grpcurl", "-plaintext", "-d", data, server_.address()};
    command.insert(command.end(), words.begin(), words.end());
    return Execute(command).output;
  }

  // Runs the page's `sh` blocks as one script, against this test's server. Anything that asks for
  // input is told to resign.
  std::string RunPage(const std::string& page) const {
    std::string script = "cd " + folder_.path() + "\n";
    std::istringstream lines(Contents(Source(page)));
    bool inside = false;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("```")) {
        inside = line == "```sh";
      } else if (inside && !line.starts_with("deploy/run") && !line.starts_with("tests/run")) {
        if (const size_t at = line.find("127.0.0.1:50051"); at != std::string::npos)
          line.replace(at, 15, server_.address());
        if (const size_t at = line.find("127.0.0.1:8080"); at != std::string::npos)
          line.replace(at, 14, http_address_);
        script += line + '\n';
      }
    }
    std::filesystem::create_directory(folder_ / "build");
    std::filesystem::create_directory_symlink(Binary(""), folder_ / "build/bin");
    std::filesystem::create_directory_symlink(Source("proto"), folder_ / "proto");
    const Ran ran =
        Execute({"bash", "-c", "bash -euo pipefail \"$0\" < <(yes resign 2>&-)",
                 folder_.Write("script", script)},
                "", {"TICTACTOE_SERVER=" + server_.address(), "XDG_STATE_HOME=" + folder_.path()});
    EXPECT_EQ(ran.code, 0) << ran.output;
    return ran.output;
  }

  const std::string http_address_;
};

TEST_F(Callers, GrpcurlNeedsOnlyReflection) {
  REQUIRE_TOOL("grpcurl");
  const std::string games = "tictactoe.v1.GameService";
  EXPECT_THAT(Grpcurl({"list"}), HasSubstr(games));
  for (const std::string version : {"v1", "v1alpha"}) {
    EXPECT_THAT(Grpcurl({"grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo"},
                        R"({"list_services": ""})"),
                HasSubstr(games));
  }
  EXPECT_THAT(Grpcurl({"describe", games}), HasSubstr("stream .tictactoe.v1.WatchGameResponse"));
  EXPECT_THAT(Grpcurl({"grpc.health.v1.Health/Check"}), HasSubstr("\"SERVING\""));

  const std::string created = Grpcurl({games + "/CreateGame"}, R"({"opening": "1 3 4 8"})");
  const auto request = [&](const std::string& rest) {
    return Execute({"jq", "{game_id: .game.id, " + rest + "}"}, created).output;
  };
  const std::string refused =
      Grpcurl({games + "/MakeMove"}, request("seat_token: .x_token, move: {cell: 3}"));
  EXPECT_THAT(refused, HasSubstr("google.rpc.ErrorInfo"));
  EXPECT_THAT(refused, HasSubstr(R"("reason": "CELL_TAKEN")"));
  EXPECT_THAT(Grpcurl({games + "/MakeMove"}, request("seat_token: .x_token, move: {cell: 7}")),
              HasSubstr(R"("winner": "MARK_X")"));
  EXPECT_EQ(CountOf(Grpcurl({games + "/WatchGame"}, request("from_version: 1")), "\"event\""), 2);
}

TEST(Reflection, AnOpenStreamGetsNoMoreAnswersOnceItsKeyIsRemoved) {
  REQUIRE_TOOL("grpcurl");
  const Scratch folder;
  Server server({"--api_key_file=" + folder.Write("keys", "old")});
  Process asker({"grpcurl", "-plaintext", "-H", "authorization: Bearer old", "-d", "@",
                 server.address(), "grpc.reflection.v1.ServerReflection/ServerReflectionInfo"});
  asker.Send(R"({"list_services": ""})");
  ASSERT_TRUE(asker.ReadUntil("GameService"));
  folder.Write("keys", "new");
  ASSERT_TRUE(server.process().ReadUntil("reread the keys"));
  asker.Send(R"({"list_services": ""})");
  asker.CloseInput();
  EXPECT_TRUE(asker.ReadUntil("Unauthenticated")) << asker.output();
}

TEST_F(Callers, TheReadmesCommandsWork) {
  REQUIRE_TOOL("grpcurl");
  const std::string output = RunPage("README.md");
  EXPECT_THAT(output, HasSubstr("resigned"));
  EXPECT_THAT(output, HasSubstr("legal_moves"));
  EXPECT_THAT(output, HasSubstr("X..\n.O.\n...\n")) << "from curl";
}

TEST_F(Callers, TheApiGuidesCommandsWork) {
  REQUIRE_TOOL("grpcurl");
  const std::string output = RunPage("proto/README.md");
  EXPECT_THAT(output, HasSubstr("CELL_TAKEN"));
  EXPECT_THAT(output, HasSubstr("END_REASON_RESIGNATION"));
}

TEST_F(Callers, TheHttpGuidesCommandsWork) {
  EXPECT_THAT(RunPage("proto/http.md"), HasSubstr("event: end"));
}

TEST_F(Callers, ThePlayersGuidesCommandsWork) {
  const std::string output = RunPage("proto/players.md");
  EXPECT_THAT(output, HasSubstr("\"Ann\"\n\"Ann\"\n...\n.X.\n...\n"));
}

TEST_F(Callers, TheClubsGuidesCommandsWork) {
  EXPECT_THAT(RunPage("proto/clubs.md"), HasSubstr("Bob 1662\nAnn 1338\n"));
}

TEST_F(Callers, DeployRunServesAndPlays) {
  if (std::error_code ignored;
      !std::filesystem::equivalent(Binary(""), Source("build/bin"), ignored))
    GTEST_SKIP() << "deploy/run uses build/, and these tests are in another folder";
  const Words environment = {"XDG_STATE_HOME=" + folder_.path()};
  const Ran first = Execute({Source("deploy/run"), "play"}, "Ann\nBob\n1\n3\n", environment);
  EXPECT_EQ(first.code, 1);
  const std::string resume = first.output.substr(first.output.find("To resume: ") + 11);
  EXPECT_THAT(Execute({"sh", "-c", resume}, "4\n8\n7\n", environment).output,
              HasSubstr("Ann wins"));

  Process host({Source("deploy/run"), "host"}, environment);
  host.ReadUntil("joins with:");
  Process guest({"sh", "-c", host.ReadLine().value() + " --name=Bob"}, environment);
  // The server stops with the host, so the guest first shows that it is following the game.
  ASSERT_TRUE(guest.ReadUntil("Type help"));
  host.Send("5\nresign\n");
  guest.Send("1\n");
  EXPECT_EQ(guest.Wait(), 0);
  EXPECT_THAT(guest.output(), HasSubstr("Bob wins"));
  EXPECT_EQ(host.Wait(), 0);

  Process served({Source("deploy/run"), "--listen=127.0.0.1:0"}, environment);
  EXPECT_EQ(Api(served.ReadUntil("play --server=").value()).Create().outcome, "OK");
  served.Signal(SIGTERM);
  EXPECT_EQ(served.Wait(), 0);

  Process web({Source("deploy/run"), "web", "--http_listen=127.0.0.1:0"}, environment);
  const std::string url = web.ReadUntil("Open http://").value();
  EXPECT_THAT(HttpCall(url.substr(0, url.find('/')), {.target = "/"}).ReadBody(),
              HasSubstr("<script"));
}

// Python's calls are repeated only by gRPC itself, under proto/service_config.json.
TEST_F(Callers, TwoPythonPlayersFinishAGameDespiteAnOutage) {
  ASSERT_EQ(Execute({Source("clients/python/generate"), folder_.path()}).code, 0);
  const auto created = api_.Create("variant: VARIANT_ULTIMATE x {open: true} o {open: true}");
  const std::string id = created->game().id();
  const auto player = [&](const std::string& invitation) {
    return std::make_unique<Process>(Words{"/usr/bin/python3", Source("clients/python/play.py"),
                                           "--server=" + server_.address(), id + "." + invitation},
                                     Words{"PYTHONPATH=" + folder_.path()});
  };
  const std::array players = {player(created->x_invitation()), player(created->o_invitation())};
  ASSERT_TRUE(Eventually([&] { return api_.Get(id)->game().version() > 4; }));
  Restart(SIGKILL);
  for (const auto& one : players) EXPECT_EQ(one->Wait(), 0) << one->output();
  const v1::Game game = api_.Get(id)->game();
  EXPECT_EQ(game.state(), v1::GAME_STATE_FINISHED);
  for (const auto& one : players) EXPECT_THAT(one->output(), HasSubstr(game.record() + "\n"));
}

TEST_F(Callers, ThePythonPlayerMovesOnceATurnAndDeclinesOffers) {
  ASSERT_EQ(Execute({Source("clients/python/generate"), folder_.path()}).code, 0);
  const auto made = api_.Create(kOwner + kAllowAll + "variant: VARIANT_ULTIMATE o {open: true}");
  const std::string& id = made->game().id();
  Process player({"/usr/bin/python3", Source("clients/python/play.py"),
                  "--server=" + server_.address(), id + "." + made->o_invitation()},
                 {"PYTHONPATH=" + folder_.path()});
  const auto watch = api_.Watch(id, 2);
  v1::Game game = watch->Read().value().game();
  for (const std::string kind : {"TAKEBACK", "DRAW"}) {
    api_.MoveOn(made.response, game);
    ASSERT_TRUE(watch->Read() && watch->Read().value().event().has_moved());
    api_.Do("MakeOffer", id, As(made->x_token()) + "kind: OFFER_KIND_" + kind);
    ASSERT_TRUE(watch->Read().value().event().has_offered());
    game = watch->Read().value().game();
    EXPECT_FALSE(game.has_offer());
  }
  api_.Do("EndGame", id, kOwner + "result: GAME_RESULT_ABORTED");
  EXPECT_EQ(player.Wait(), 0);
  EXPECT_EQ(player.output(), game.record() + "\nno result\n");
  EXPECT_EQ(server_.Metric(R"(calls_total{code="OK",method="MakeMove"})"), 4);
}

TEST_F(Callers, TheTournamentKilledMidwayPrintsTheSameTable) {
  ASSERT_EQ(Execute({Source("clients/python/generate"), folder_.path()}).code, 0);
  const Words environment = {"PYTHONPATH=" + folder_.path()};
  const auto command = [&](const std::string& state) {
    return Words{"/usr/bin/python3", Source("clients/python/tournament.py"),
                 "--server=" + server_.address(), folder_ / state};
  };
  for (int i = 0; i < 2; ++i) {
    Process doomed(command("state"), environment);
    // The games take turns, so most of their 3,000 moves come before the first result.
    ASSERT_THAT(doomed.ReadLine(5 * kPatience).value_or("Nothing"), HasSubstr(" of 56 games"));
    doomed.Signal(SIGKILL);
    doomed.Wait();
  }
  const Ran resumed = Execute(command("state"), "", environment);
  EXPECT_EQ(resumed.code, 0) << resumed.output;

  // The same games, counted in one go.
  folder_.Write("fresh", Execute({"jq", "{owner_token}", folder_ / "state"}).output);
  const Ran whole = Execute(command("fresh"), "", environment);
  EXPECT_EQ(CountOf(whole.output, " of 56 games"), 56);
  EXPECT_EQ(resumed.output.substr(resumed.output.find("Level")),
            whole.output.substr(whole.output.find("Level")));
  EXPECT_EQ(Execute({"jq", ".points | add", folder_ / "state"}).output, "56\n");
}

}  // namespace
}  // namespace tictactoe::testing
