// Limits, metrics, probes, logs, and the server as the Kubernetes manifests start it.
#include <sstream>

#include "tests/support/fixture.h"
#include "tests/support/people.h"

namespace tictactoe::testing {
namespace {

void ExpectLimit(const Verdict& verdict, const std::string& flag) {
  EXPECT_EQ(verdict.outcome, "RESOURCE_EXHAUSTED/LIMIT_REACHED");
  EXPECT_THAT(verdict.message, HasSubstr(flag));
}

TEST(Limits, GamesAreRefusedUntilOneGoes) {
  const Server server({"--max_games=2"});
  const Api api(server.address());
  const std::string request = kOwner + "request_id: 'r' o {bot_level: 1}";
  const auto first = api.Create(request);
  EXPECT_EQ(api.Create().outcome, "OK");
  ExpectLimit(api.Create(), "--max_games=2");
  EXPECT_EQ(api.Create(request)->game().id(), first->game().id()) << "a repeat needs no room";
  api.Delete(first->game().id(), first->owner_token());
  EXPECT_EQ(api.Create("o {bot_level: 1}").outcome, "OK");
}

TEST(Limits, BotGamesAreRefusedOnlyWhileBotsAreThinking) {
  const Server server({"--max_bot_games=1"});
  const Api api(server.address());
  const std::string thinking = "variant: VARIANT_ULTIMATE x {bot_level: 10} o {bot_level: 10}";
  for (int i = 0; i < 10; ++i) EXPECT_EQ(api.Create("o {bot_level: 1}").outcome, "OK");
  Verdict verdict;
  EXPECT_TRUE(Eventually([&] { return (verdict = api.Create(thinking)).outcome != "OK"; }));
  ExpectLimit(verdict, "--max_bot_games=1");
}

TEST(Limits, WatchersAreRefusedUntilOneLeaves) {
  const Server server({"--max_watchers=1"});
  const Api api(server.address());
  const std::string id = api.Create()->game().id();
  const auto first = api.Watch(id);
  ASSERT_TRUE(first->Read());
  EXPECT_EQ(api.Watch(id)->Finish(), "RESOURCE_EXHAUSTED/LIMIT_REACHED");
  first->Cancel();
  EXPECT_TRUE(Eventually([&] { return api.Watch(id)->Read().has_value(); }));
}

TEST(Limits, AFullConnectionHoldsBackOnlyItsOwnCalls) {
  const Server server({"--max_calls_per_connection=1"});
  const Api api(server.address());
  const auto watch = api.Watch(api.Create()->game().id());
  ASSERT_TRUE(watch->Read());
  EXPECT_EQ(api.Analyze("", std::chrono::milliseconds(200)).outcome, "DEADLINE_EXCEEDED");
  EXPECT_EQ(Api(server.address()).Analyze("").outcome, "OK");
  watch->Cancel();
  // A recent gRPC client keeps a call's place on the connection until its status has been read.
  EXPECT_EQ(watch->Finish(), "CANCELLED");
  EXPECT_EQ(api.Analyze("").outcome, "OK");
}

TEST(Metrics, CountWhatHappenedAndPassPromtool) {
  const Server server({"--poll_interval=10ms"});
  const Api api(server.address());
  PlayOn(api, api.Create("labels {key: 'mine' value: 'mine'} x {name: 'mine'}").response, 2);
  api.Get(kNoGame);
  EXPECT_EQ(server.Metric(R"(calls_total{code="OK",method="MakeMove"})"), 2);
  EXPECT_EQ(server.Metric(R"(calls_total{code="NOT_FOUND",method="GetGame"})"), 1);
  EXPECT_EQ(server.Metric(R"(call_duration_seconds_count{method="MakeMove"})"), 2);
  EXPECT_EQ(server.Metric("commit_writes_sum"), 3);
  EXPECT_TRUE(Eventually([&] { return server.Metric("games") == 1; }));
  const std::string text = server.Http("/metrics").substr(4);
  EXPECT_THAT(text, Not(HasSubstr("mine")));
  REQUIRE_TOOL("promtool");
  const Ran checked = Execute({"promtool", "check", "metrics"}, text);
  EXPECT_EQ(checked.code, 0) << checked.output;
}

TEST(Metrics, CountPlayersSeeksAndJobs) {
  const Server server({"--poll_interval=10ms", "--claim_after=1s"});
  const Api api(server.address());
  const std::array players = {NewPlayer(api, "Ann"), NewPlayer(api, "Bob")};
  auto stream = api.WatchPlayer(players[0].token);
  ASSERT_TRUE(stream->Read());
  EXPECT_EQ(server.Metric("player_streams"), 1);
  stream.reset();
  for (const Someone& player : players) api.Ask<v1::CreateSeekResponse>(By(player.token));
  const auto reaches = [&](const std::string& name, double value) {
    return Eventually([&] { return server.Metric(name) == value; });
  };
  EXPECT_TRUE(reaches(R"(seeks_total{outcome="paired"})", 2));
  api.Ask<v1::CreateSeekResponse>(By(players[1].token) + "time_control {initial {seconds: 60}}");
  EXPECT_TRUE(reaches(R"(seeks_total{outcome="lapsed"})", 1));
  EXPECT_TRUE(reaches("player_streams", 0));
  EXPECT_GT(server.Metric(R"(jobs_total{kind="pool",outcome="ok"})"), 0);
}

TEST(Probes, SayReadyOnlyOnceEveryDoorServes) {
  const std::array ports = {FreePort(), FreePort(), FreePort()};
  const auto address = [&](int door) { return "127.0.0.1:" + std::to_string(ports[door]); };
  const Process server({Binary("tictactoe-server"), "--store=memory", "--listen=" + address(0),
                        "--http_listen=" + address(1), "--metrics_listen=" + address(2)});
  // With no pause between tries, so as to meet the first moment at which it is ready.
  const auto give_up = std::chrono::steady_clock::now() + kPatience;
  while (HttpCall(address(2), {.target = "/trafficz"}).status() != 200) {
    ASSERT_LT(std::chrono::steady_clock::now(), give_up) << server.output();
  }
  EXPECT_EQ(Api(address(0)).Create().outcome, "OK");
  EXPECT_EQ(HttpCall(address(1), {.target = "/"}).status(), 200);
}

TEST(Log, ACallersTextStaysOneEscapedValue) {
  for (const std::string format : {"text", "json"}) {
    Process server({Binary("tictactoe-server"), "--store=memory", "--listen=127.0.0.1:0",
                    "--log_level=debug", "--log_format=" + format});
    const std::string rest = server.ReadUntil("listening on ").value();
    Api(rest.substr(0, rest.find('"')))
        .Create(R"(labels {key: '"}\n\033[2J\\' value: ')" + std::string(300, 'v') + "'}");
    const std::string line = server.ReadUntil("CreateGame").value();
    EXPECT_THAT(line, HasSubstr("at most 256 bytes"));
    EXPECT_THAT(line, Not(HasSubstr("\033")));
    if (format == "json") {
      EXPECT_EQ(Execute({"jq", "-r", "select(.method).code"}, server.output()).output,
                "INVALID_ARGUMENT\n");
    }
  }
}

// Only addresses, the volume's path and the Secret's value are replaced.
TEST(Manifests, StartAServerThatAnswersTheirProbes) {
  REQUIRE_TOOL("kubectl");
  for (const std::string overlay : {"sqlite", "postgres"}) {
    const std::string objects =
        Execute({"sh", "-c", "kubectl kustomize \"$0\" | kubectl label --local -f - a=b -o json",
                 Source("deploy/kubernetes/" + overlay)})
            .output;
    const auto container = [&](const std::string& filter) {
      std::istringstream lines(
          Execute({"jq", "-r", "(.spec.template.spec.containers // [])[] | " + filter}, objects)
              .output);
      return Words(std::istream_iterator<std::string>(lines), {});
    };
    const Scratch volume;
    std::map<std::string, int> ports;
    Words command = {Binary("tictactoe-server")};
    for (const std::string& argument : container(".args[]")) command.push_back(argument);
    for (const std::string name : {"grpc", "http", "metrics"}) {
      const std::string listed =
          container(".ports[] | select(.name == \"" + name + "\").containerPort").at(0);
      ports[name] = FreePort();
      for (std::string& word : command) {
        if (word.ends_with("=0.0.0.0:" + listed))
          word.replace(word.find('='), word.size(), "=127.0.0.1:" + std::to_string(ports[name]));
      }
    }
    Words environment =
        container(R"(.env[] | .name + "=" + (.value // .valueFrom.secretKeyRef.key))");
    for (std::string& variable : environment) {
      if (const size_t at = variable.find(container(".volumeMounts[0].mountPath").at(0) + "/");
          at != std::string::npos) {
        variable.replace(at, variable.rfind('/') - at, volume.path());
      }
      if (variable == "TICTACTOE_STORE=url")
        variable = "TICTACTOE_STORE=" + Postgres::Shared().Url(Postgres::Shared().NewDatabase());
    }
    ASSERT_THAT(environment, ::testing::Contains(StartsWith("TICTACTOE_STORE=" + overlay)));
    ASSERT_THAT(command, Not(::testing::Contains(HasSubstr("0.0.0.0"))));

    Process server(command, environment);
    ASSERT_TRUE(server.ReadUntil("listening on")) << server.output();
    for (const std::string probe : {".startupProbe", ".livenessProbe", ".readinessProbe"}) {
      const Words get = container(probe + ".httpGet | .port, .path");
      EXPECT_THAT(HttpGet(ports.at(get.at(0)), get.at(1)), StartsWith("200")) << probe;
    }
    EXPECT_EQ(Api("127.0.0.1:" + std::to_string(ports["grpc"])).Create().outcome, "OK");
    const HttpAsk create = {.method = "POST",
                            .target = "/v1/games",
                            .credentials = {.headers = {{"host", "tictactoe.tictactoe:8080"}}}};
    EXPECT_EQ(HttpCall("127.0.0.1:" + std::to_string(ports["http"]), create).status(), 200);
  }
}

}  // namespace
}  // namespace tictactoe::testing
