// Proxies, peers that vanish, and how our own clients behave towards a server that is away or busy.
#include "absl/strings/substitute.h"
#include "tests/support/fixture.h"
#include "tests/support/greedy_peer.h"
#include "tests/support/postgres.h"
#include "tictactoe/client/client.h"

namespace tictactoe::testing {
namespace {

constexpr const char* kNginx = "/usr/sbin/nginx";
constexpr const char* kGrpcPass = R"(
  daemon off; master_process off; pid nginx.pid; error_log stderr;
  events {}
  http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server { listen $0 http2; location / { grpc_pass $1; } }
  })";

using Network = ServerTest;

TEST_F(Network, BehindNginxAWatcherOutlastsAServerThatIsKilled) {
  REQUIRE_TOOL(kNginx);
  const std::string proxy = "127.0.0.1:" + std::to_string(FreePort());
  folder_.Write("nginx.conf", absl::Substitute(kGrpcPass, proxy, server_.address()));
  const Process nginx({kNginx, "-e", "stderr", "-p", folder_.path(), "-c", "nginx.conf"});
  ASSERT_TRUE(Eventually([&] { return Api(proxy).List(kOwner).outcome == "OK"; }))
      << nginx.output();
  const auto created = Api(proxy).Create();
  Process watcher({Binary("tictactoe"), "watch", created->game().id(), "--server=" + proxy});
  ASSERT_TRUE(watcher.ReadUntil("X vs O"));
  Restart(SIGKILL);
  PlayOn(api_, created.response);
  EXPECT_EQ(watcher.Wait(), 0) << watcher.output();
  EXPECT_THAT(watcher.output(), HasSubstr("X wins"));
}

TEST(AWatcherWhosePacketsAreDropped, GivesUpItsPlace) {
  const std::string http = "127.0.0.1:" + std::to_string(FreePort());
  const Server server({"--http_listen=" + http, "--heartbeat_interval=1s"});
  const std::string id = Api(server.address()).Create()->game().id();
  GreedyPeer peer;
  peer.CallOverGrpc(server.address(), Text<v1::WatchGameRequest>("game_id: '" + id + "'"), 1);
  peer.AskOverHttp(http, "/v1/games/" + id + "/events");
  ASSERT_TRUE(Eventually([&] { return server.Metric("watchers") == 2; }));
  peer.Vanish();
  EXPECT_TRUE(Eventually([&] { return server.Metric("watchers") == 0; }));
}

TEST(IdleFeedReaders, CostPostgresNothingEachAndOutlastAPause) {
  constexpr int kReaders = 500;
  Postgres postgres({"log_statement=all"});
  const Server server({"--store=" + postgres.Url("postgres"), "--heartbeat_interval=500ms"});
  const Api api(server.address());
  api.Create(kOwner + "feed: true");
  GreedyPeer readers;
  readers.CallOverGrpc(server.address(), Text<v1::WatchFeedRequest>(kOwner + "from_now: true"),
                       kReaders);
  ASSERT_TRUE(Eventually([&] { return server.Metric("watchers") == kReaders; }));
  const auto feed = api.Feed(kOwner + "from_now: true");
  const auto count_reads_over_two_seconds = [&] {
    const int before = CountOf(postgres.log(), "FROM feed_entries WHERE feed");
    for (int i = 0; i < 4; ++i) EXPECT_TRUE(feed->Read().value().has_heartbeat());
    return CountOf(postgres.log(), "FROM feed_entries WHERE feed") - before;
  };
  EXPECT_TRUE(Eventually([&] { return count_reads_over_two_seconds() == 0; }));
  EXPECT_GE(CountOf(postgres.log(), "FROM feed_entries WHERE feed"), kReaders);

  postgres.Sql("postgres", "BEGIN; LOCK feeds, feed_entries, games; SELECT pg_sleep(1.5); COMMIT");
  const std::string id = api.Create(kOwner + "feed: true")->game().id();
  EXPECT_TRUE(Eventually([&] { return feed->Read().value().game().id() == id; }));
  EXPECT_EQ(server.Metric("watchers"), kReaders + 1);
}

TEST(OurClient, WaitsAsLongAsARefusalAsks) {
  const Scratch folder;
  const std::string callers = R"({"callers": [{"name": "anonymous", "callsPerSecond": 4}]})";
  const Server server({"--callers_file=" + folder.Write("callers.json", callers)});
  const Ran ran =
      Execute({Binary("tictactoe"), "play", "--variant=ultimate", "--bot=1", "--time=1ms",
               "--engine=" + Binary("tictactoe-engine"), "--server=" + server.address()},
              "", {"XDG_STATE_HOME=" + folder.path()});
  EXPECT_EQ(ran.code, 0) << ran.output;
  const double refusals =
      server.Metric(R"(caller_calls_total{caller="anonymous",outcome="limited"})");
  EXPECT_GT(refusals, 0);
  EXPECT_LE(refusals, server.Metric(R"(caller_calls_total{caller="anonymous",outcome="ok"})"));
}

TEST(OurClient, TakesOnlyLoopbackForLoopback) {
  for (const char* server :
       {"127.0.0.1:1", "127.9.9.9", "localhost:1", "[::1]:1", "dns:///localhost:1"}) {
    EXPECT_TRUE(client::IsLoopback(server)) << server;
  }
  for (const char* server :
       {"127.example.org:1", "127.0.0.1.example.org", "localhost.example.org:1",
        "ipv4:127.0.0.1:1,192.0.2.1:1", "dns://127.0.0.1/example.org"}) {
    EXPECT_FALSE(client::IsLoopback(server)) << server;
  }
}

TEST(ServiceConfig, EndsACallThatHasNoServerAndNoDeadline) {
  const std::string call = R"(
import grpc, sys
channel = grpc.insecure_channel(sys.argv[1], [("grpc.service_config", open(sys.argv[2]).read())])
channel.unary_unary("/tictactoe.v1.GameService/GetGame")(b""))";
  const Ran ran =
      Execute({"/usr/bin/python3", "-c", call, "127.0.0.1:" + std::to_string(FreePort()),
               Source("proto/service_config.json")});
  EXPECT_THAT(ran.output, HasSubstr("StatusCode.UNAVAILABLE"));
}

TEST(OperatorsProbes, OnEveryAddressAnswerOverIpv6AsTheOtherPortsDo) {
  const Words private_network = {"unshare", "--map-root-user", "--net"};
  Words command = private_network;
  command.insert(command.end(), {"sh", "-ec", "ip link set lo up; ip -6 route get ::1"});
  if (Execute(command).code != 0) {
    REQUIRE_TOOL("a network namespace with IPv6");
  }
  command.back() = R"(ip link set lo up; exec "$0" --store=memory --metrics_listen=0.0.0.0:9090)";
  command.push_back(Binary("tictactoe-server"));
  Process server(command);
  ASSERT_TRUE(server.ReadUntil("listening on "));
  for (const std::string host : {"127.0.0.1", "[::1]"}) {
    EXPECT_EQ(Execute({"nsenter", "--user", "--net", "--preserve-credentials",
                       "--target=" + std::to_string(server.pid()), "curl", "-sS", "--noproxy", "*",
                       host + ":9090/readyz"})
                  .output,
              "ok\n");
  }
}

}  // namespace
}  // namespace tictactoe::testing
