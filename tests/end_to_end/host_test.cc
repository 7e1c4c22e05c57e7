// A host that is short of files or of time, and programs started in odd surroundings.
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <list>

#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

int PortOf(const std::string& address) { return std::stoi(address.substr(address.rfind(':') + 1)); }

// Reads until the other end closes it, and then closes it.
bool IsClosedByServer(int connection) {
  std::array<char, 256> ignored{};
  pollfd readable = {connection, POLLIN, 0};
  const int patience = static_cast<int>(std::chrono::milliseconds(kPatience).count());
  bool closed = false;
  while (!closed && poll(&readable, 1, patience) == 1) {
    closed = read(connection, ignored.data(), ignored.size()) <= 0;
  }
  close(connection);
  return closed;
}

TEST(Connections, MoreThanTheFileLimitAreRefusedAndThenTheServerAcceptsAgain) {
  Server server;
  const Api regular(server.address());
  ASSERT_EQ(regular.Create().outcome, "OK");
  const rlimit files = {200, 200};
  ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_NOFILE, &files, nullptr), 0);
  std::vector<int> flood(400);
  std::ranges::generate(flood, [&] { return Connect(PortOf(server.address())); });
  EXPECT_TRUE(Eventually([&] { return server.Metric("refused_connections_total") >= 200; }));
  EXPECT_EQ(regular.Create().outcome, "OK");
  for (const int connection : flood) close(connection);
  EXPECT_TRUE(Eventually([&] { return Api(server.address()).Create().outcome == "OK"; }));
}

TEST(Connections, SilentAndIdleOnesGiveUpTheirPlacesAndAWatchKeepsIts) {
  const Server server({"--max_connections=2", "--max_connection_idle=500ms"});
  const Api watcher(server.address());
  const auto created = watcher.Create();
  const auto watch = watcher.Watch(created->game().id());
  ASSERT_TRUE(watch->Read());
  EXPECT_TRUE(IsClosedByServer(Connect(PortOf(server.address()))));

  std::list<Api> idlers;
  for (int i = 0; i < 3; ++i) {
    EXPECT_TRUE(
        Eventually([&] { return idlers.emplace_back(server.address()).Create().outcome == "OK"; }));
  }
  EXPECT_GT(server.Metric("refused_connections_total"), 0);
  watcher.MoveOn(created.response, created->game());
  EXPECT_EQ(watch->Read().value().game().version(), 2);
}

TEST(Connections, ReflectionGoesOnBesideManyGrpcurlWatchers) {
  REQUIRE_TOOL("grpcurl");
  const Server server;
  const std::string request =
      R"({"game_id": ")" + Api(server.address()).Create()->game().id() + "\"}";
  std::list<Process> watchers;
  for (int i = 0; i < 24; ++i) {
    Process& watcher =
        watchers.emplace_back(Words{"grpcurl", "-plaintext", "-d", request, server.address(),
                                    "tictactoe.v1.GameService/WatchGame"});
    ASSERT_TRUE(watcher.ReadUntil("created")) << watcher.output();
  }
  EXPECT_THAT(Execute({"grpcurl", "-plaintext", server.address(), "describe"}).output,
              HasSubstr("rpc MakeMove"));
}

TEST(Connections, ProbesListenOnIpv6) {
  if (Contents("/proc/net/if_inet6").empty()) {
    REQUIRE_TOOL("IPv6");
  }
  const std::string port = std::to_string(FreePort());
  Process server({Binary("tictactoe-server"), "--store=memory", "--listen=[::1]:0",
                  "--metrics_listen=[::1]:" + port});
  const std::string address = server.ReadUntil("listening on ").value();
  EXPECT_EQ(Api(address).Create().outcome, "OK");
  const std::string get =
      "exec 3<>/dev/tcp/::1/" + port + R"(; printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3; cat <&3)";
  EXPECT_THAT(Execute({"bash", "-c", get}).output, HasSubstr("200 OK"));
}

TEST(BusyHost, AnAnalysisBehindLongOnesAnswersByItsDeadline) {
  const Server server;
  const Api api(server.address());
  std::list<Process> long_ones;
  for (int i = 0; i < 6; ++i) {
    long_ones.emplace_back(Words{Binary("tictactoe"), "analyze", kOutOfTheBook, "--time=5s",
                                 "--server=" + server.address()});
  }
  ASSERT_TRUE(Eventually([&] { return server.Metric("analysis_queue_depth") == 6; }));
  const auto answer = api.Analyze("record: '" + kOutOfTheBook + "'", std::chrono::seconds(2));
  EXPECT_EQ(answer.outcome, "OK");
  EXPECT_TRUE(answer->has_best_move());
}

TEST(Surroundings, ARequestThatCannotBeParsedIsCalledThat) {
  const Server server;
  v1::GetGameResponse response;
  v1::GetGameRequest latin1;
  latin1.set_game_id("Zo\xEB");
  v1::GetGameRequest cut_short;
  cut_short.GetReflection()->MutableUnknownFields(&cut_short)->AddGroup(9)->AddVarint(0, 0);
  for (const v1::GetGameRequest& request : {latin1, cut_short}) {
    const Verdict verdict = Api(server.address()).Call(request, response);
    EXPECT_EQ(verdict.outcome, "INVALID_ARGUMENT/INVALID_FIELD");
    EXPECT_THAT(verdict.message, HasSubstr("could not be parsed"));
  }
}

TEST(Surroundings, AVariableIsReadAsItWasMeant) {
  const Scratch folder;
  Process server(
      {Binary("tictactoe-server")},
      {"TICTACTOE_STORE=sqlite:" + folder / "games.db\r", "TICTACTOE_LISTEN=127.0.0.1:0\r",
       "TICTACTOE_RETENTION=", "TICTACTOE_LOG_LEVEL=", "TICTACTOE_MAX_GAMES= 5\r"});
  ASSERT_TRUE(server.ReadUntil("listening on")) << server.output();
  EXPECT_NE(Contents(folder / "games.db"), "");
  ExpectNoStart({}, "cannot use --api_key_file", {"env", "TICTACTOE_API_KEY_FILE="});
}

TEST(Surroundings, TheClientIgnoresAProxyForLoopbackAndMindsItsStreams) {
  const Server server;
  const Scratch folder;
  const auto run = [&](const std::string& arguments) {
    return Execute({"sh", "-c", Binary("tictactoe") + " " + arguments}, "",
                   {"XDG_STATE_HOME=" + folder.path(), "TICTACTOE_SERVER=" + server.address(),
                    "http_proxy=http://127.0.0.1:" + std::to_string(FreePort()), "no_proxy="});
  };
  EXPECT_EQ(run("list").code, 0);
  for (const char* arguments : {"list >/dev/full", "--help >/dev/full", "list >&-"}) {
    const Ran ran = run(arguments);
    EXPECT_EQ(ran.code, 1) << arguments;
    EXPECT_THAT(ran.output, HasSubstr("could not be written")) << arguments;
  }
  const Ran no_input = run("play <&-");
  EXPECT_EQ(no_input.code, 1);
  EXPECT_THAT(no_input.output, HasSubstr("The input ended"));
}

TEST(Surroundings, ANameThatShowsNothingIsNoName) {
  const Server server;
  const Api api(server.address());
  const auto created = api.Create("x {name: '\u3164\u200d'} o {name: 'Kept' open: true}");
  EXPECT_EQ(created->game().x().name(), "X");
  const auto joined =
      api.Join(created->game().id(), created->o_invitation(), "name: '\u2060\u2800'");
  EXPECT_EQ(joined->game().o().name(), "Kept");
  EXPECT_EQ(api.Create("x {name: 'a\u200db'}")->game().x().name(), "a\u200db");
}

TEST(Pages, OfLargeGamesAreBoundedInBytesAndSkipNone) {
  const Server server;
  const Api api(server.address());
  std::string request = kOwner + "variant: VARIANT_ULTIMATE ";
  for (int i = 0; i < 16; ++i) {
    request += "labels {key: '" + std::to_string(i) + "' value: '" + std::string(256, 'v') + "'} ";
  }
  for (int i = 0; i < 300; ++i) api.Create(request);
  const auto first = api.List(kOwner + "page_size: 500");
  EXPECT_LT(first->ByteSizeLong(), 1'100'000);
  const auto second =
      api.List(kOwner + "page_size: 500 page_token: '" + first->next_page_token() + "'");
  EXPECT_EQ(first->games_size() + second->games_size(), 300);
  EXPECT_EQ(second->next_page_token(), "");
}

}  // namespace
}  // namespace tictactoe::testing
