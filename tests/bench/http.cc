// The HTTP door beside gRPC, and the cost of its idle streams and sockets.
#include <filesystem>

#include "tests/bench/benchmarks.h"
#include "tests/bench/http_players.h"
#include "tests/bench/players.h"
#include "tests/support/server.h"
#include "tests/support/socket_bytes.h"

namespace tictactoe::bench {
namespace {

void CompareDoors(const std::string& name, const std::string& store, bool quick) {
  constexpr int kGames = 64;
  constexpr double kTurnSeconds = 0.3;
  const int port = testing::FreePort();
  const testing::Server server({"--store=" + store, HttpFlag(port)});
  Generator generator;
  Players grpc(generator, generator.Connect(server.address()), kGames);
  HttpPlayers http(port, kGames);
  Samples rates;
  Samples ratios;
  for (int round = 0; round < (quick ? 3 : 25); ++round) {
    const double grpc_rate = grpc.Flood(kTurnSeconds);
    const double rate = http.Flood(kTurnSeconds);
    rates.Add(rate);
    ratios.Add(rate / grpc_rate);
  }
  Report("http.moves_per_second." + name, rates.Median());
  Report("http.move_rate_vs_grpc." + name, ratios.Median());
}

double CountThreads(pid_t process) {
  const std::filesystem::directory_iterator threads("/proc/" + std::to_string(process) + "/task");
  return static_cast<double>(std::distance(begin(threads), end(threads)));
}

service::Descriptor OpenWatch(int port, const std::string& id, bool on_socket) {
  if (!on_socket) return OpenHttp(port, "/v1/games/" + id + "/events");
  service::Descriptor connection(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = testing::Loopback(port);
  const std::string bytes =
      testing::kSocketUpgrade +
      testing::SocketFrame(R"({"id": 1, "call": "WatchGame", "request": {"gameId": ")" + id +
                           "\"}}");
  Require(connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) ==
                  0 &&
              write(connection.get(), bytes.data(), bytes.size()) == std::ssize(bytes),
          "every socket opens");
  return connection;
}

// `kind` is "stream", or "socket" for a socket with one watch.
void MeasureIdle(const std::string& kind) {
  constexpr int kStreams = 10'000;
  Require(testing::RaiseFileLimit() > kStreams + 1000, "a process may open 11,000 files");
  const int port = testing::FreePort();
  testing::Server server({"--heartbeat_interval=1h", HttpFlag(port)});
  const testing::Api api(server.address());
  std::vector<std::string> ids;
  while (ids.size() < kStreams / 10)
    ids.push_back(api.Create("variant: VARIANT_ULTIMATE")->game().id());

  const int64_t kib_before = server.process().ResidentKib();
  const double threads_before = CountThreads(server.process().pid());
  std::vector<service::Descriptor> streams;
  for (int i = 0; i < kStreams; ++i) {
    streams.push_back(OpenWatch(port, ids[i / 10], kind == "socket"));
    char first = 0;
    Require(read(streams.back().get(), &first, 1) == 1, "every stream is answered");
  }
  Require(testing::Eventually([&] { return server.Metric("watchers") == kStreams; }),
          "every stream is open");
  Report("http.kib_per_idle_" + kind,
         static_cast<double>(server.process().ResidentKib() - kib_before) / kStreams);
  Report("http.threads_added_by_10000_" + kind + "s",
         CountThreads(server.process().pid()) - threads_before);
}

}  // namespace

void Http(bool quick) {
  const testing::Scratch folder;
  CompareDoors("memory", "memory", quick);
  CompareDoors("sqlite", "sqlite:" + folder / "games.db", quick);
  MeasureIdle("stream");
  MeasureIdle("socket");
}

}  // namespace tictactoe::bench
