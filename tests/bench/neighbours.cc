// Whether the server's own work is in the way of people's moves, and whether it is on time.
#include <csignal>

#include "absl/time/clock.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/floor.h"
#include "tests/bench/http_players.h"
#include "tests/bench/players.h"
#include "tests/support/greedy_peer.h"
#include "tests/support/records.h"
#include "tests/support/server.h"

namespace tictactoe::bench {
namespace {

// Alternates between an idle SQLite server and one with something to do. Each is frozen during the
// other's turn.
class Contrast {
 public:
  // The flags are the busy server's.
  explicit Contrast(testing::Words flags = {}, int expired_games = 0)
      : busy_([&] {
          Fill("sqlite:" + folder_ / "busy.db", expired_games, /*expired=*/true);
          flags.push_back("--store=sqlite:" + folder_ / "busy.db");
          return flags;
        }()) {}

  // Runs on a thread of its own during each of the busy server's turns.
  void SetNoise(std::function<void(std::stop_token)> noise) { noise_ = std::move(noise); }
  testing::Server& busy() { return busy_; }

  // `disturb` is given each of the busy server's games. `still` is the metric that must stay above
  // `least` for the comparison to mean anything.
  void Run(const std::string& name, bool quick, const std::string& still, double least,
           const std::function<void(Generator&, const std::string& id)>& disturb = {}) {
    constexpr int kGames = 200;  // So that none of them ends.
    Generator generator;
    const std::array servers = {&idle_, &busy_};
    std::array<Players, 2> players = {
        Players(generator, generator.Connect(idle_.address()), kGames),
        Players(generator, generator.Connect(busy_.address()), kGames)};
    for (int i = 0; disturb && i < kGames; ++i) {
      disturb(generator, players[1].next().created.game().id());
      players[1].Move();
      players[1].Settle();
    }
    std::array<Samples, 2> latencies;
    for (int round = 0; round < (quick ? 4 : 24); ++round) {
      const int turn = round % 2;
      servers[1 - turn]->process().Signal(SIGSTOP);
      servers[turn]->process().Signal(SIGCONT);
      const std::jthread noise = turn == 1 && noise_ ? std::jthread(noise_) : std::jthread();
      players[turn].Pace(500, 0.1);
      latencies[turn].Add(players[turn].Pace(500, 0.9));
    }
    Require(busy_.Metric(still) >= least, "the disturbance lasts");
    ReportLatency(name + ".idle_ms", latencies[0]);
    ReportLatency(name + ".busy_ms", latencies[1]);
    Report(name + ".p99_vs_idle", latencies[1].Quantile(0.99) / latencies[0].Quantile(0.99));
  }

 private:
  const testing::Scratch folder_;
  testing::Server idle_{{"--store=sqlite:" + folder_ / "idle.db"}};
  testing::Server busy_;
  std::function<void(std::stop_token)> noise_;
};

// Each asks for a feed of many megabytes, and takes none of it.
void StallHttpReaders(bool quick) {
  constexpr int kReaders = 100;
  const std::string owner = "the-owner-of-a-long-feed";
  const int port = testing::FreePort();
  Contrast contrast({HttpFlag(port)});
  testing::Server& server = contrast.busy();
  Generator generator;
  Players players(generator, generator.Connect(server.address()), 64, /*checked=*/true, owner);
  while (players.moves() < 10'000) players.Flood(0.1);
  const int64_t kib_before = server.process().ResidentKib();
  std::vector<service::Descriptor> readers;
  while (readers.size() < kReaders) {
    readers.push_back(OpenHttp(port, "/v1/feed", R"({"ownerToken":")" + owner + "\"}"));
  }
  contrast.Run("100_stalled_http_readers", quick, "http_connections", kReaders);
  Report("100_stalled_http_readers.kib_each",
         static_cast<double>(server.process().ResidentKib() - kib_before) / kReaders);
}

// Sends `request` 5,000 times a second.
void MakeNoise(Generator& generator, int target, const std::string& method,
               const google::protobuf::MessageLite& request, const std::stop_token& stop) {
  constexpr std::chrono::microseconds kGap(200);
  for (Clock::time_point due = Clock::now(); !stop.stop_requested(); generator.Step(due)) {
    for (; due <= Clock::now(); due += kGap) {
      generator.Call(target, ("GameService/" + method).c_str(), request, {});
    }
  }
}

// Another caller sends `request` at ten times its limit.
void BesideNoisyCaller(const std::string& method, const google::protobuf::MessageLite& request,
                       bool quick) {
  const testing::Scratch folder;
  const std::string callers = R"({"callers": [{"name": "anonymous"},
      {"name": "noisy", "keys": ["noisy"], "callsPerSecond": 500}]})";
  Contrast contrast({"--callers_file=" + folder.Write("callers.json", callers)});
  Generator generator;
  const int target = generator.Connect(contrast.busy().address(), 4, /*reads=*/true, "noisy");
  contrast.SetNoise(
      [&](const std::stop_token& stop) { MakeNoise(generator, target, method, request, stop); });
  contrast.Run("noisy_" + method, quick, R"(caller_calls_total{caller="noisy",outcome="limited"})",
               5000);
}

// The same noise goes to the floor instead, which shows what sharing the machine costs by itself.
void BesideNoisyFloor(bool quick) {
  const Floor floor(0);
  Contrast contrast;
  Generator generator;
  const int target = generator.Connect(floor.address, 4);
  contrast.SetNoise([&](const std::stop_token& stop) {
    MakeNoise(generator, target, "CreateGame", v1::CreateGameRequest(), stop);
  });
  contrast.Run("noisy_floor", quick, "games", 1);
}

}  // namespace

void Neighbours(bool quick) {
  {
    Contrast bots;
    const testing::Api api(bots.busy().address());
    for (int i = 0; i < 100; ++i)
      api.Create("variant: VARIANT_ULTIMATE x {bot_level: 10} o {bot_level: 10}");
    bots.Run("100_bot_games", quick, "bot_games", 100);
  }
  {
    Contrast stalled;
    int deaf = -1;
    stalled.Run("10000_stalled_watchers", quick, "watchers", 10'000,
                [&](Generator& generator, const std::string& id) {
                  if (deaf < 0)
                    deaf = generator.Connect(stalled.busy().address(), 4, /*reads=*/false);
                  for (int i = 0; i < 50; ++i)
                    generator.Call(deaf, "GameService/WatchGame", WatchRequest(id), {});
                });
  }
  StallHttpReaders(quick);
}

void Expiry(bool quick) {
  Contrast contrast({"--retention=1h"}, quick ? 50'000 : 200'000);
  contrast.Run("mass_expiry", quick, "games", 2000);
  const auto rate = [&](const std::function<void()>& meanwhile) {
    const double before = contrast.busy().Metric("games");
    const Stopwatch watch;
    meanwhile();
    return (before - contrast.busy().Metric("games")) / watch.seconds();
  };
  Generator generator;
  Players players(generator, generator.Connect(contrast.busy().address()), 200);
  players.Pace(500, 2);
  Report("mass_expiry.games_a_second_during_play", rate([&] { players.Pace(500, 5); }));
  absl::SleepFor(absl::Seconds(2));
  Report("mass_expiry.games_a_second_when_quiet", rate([] { absl::SleepFor(absl::Seconds(3)); }));
}

void Fairness(bool quick) {
  BesideNoisyCaller("ListGames",
                    testing::Text<v1::ListGamesRequest>("owner_token: 'the-noisy-owners-token'"),
                    quick);
  BesideNoisyCaller("CreateGame", v1::CreateGameRequest(), quick);
  BesideNoisyFloor(quick);
}

void Hints(bool quick) {
  const std::string record = "record: '" + testing::kBeforeAForcedWin + "' ";
  const auto review = testing::Text<v1::ReviewGameRequest>(record + "time_budget {seconds: 5}");
  const auto hint =
      testing::Text<v1::AnalyzePositionRequest>("record: '" + testing::kOutOfTheBook + "'");
  const auto bots = testing::Text<v1::CreateGameRequest>(
      "variant: VARIANT_ULTIMATE x {bot_level: 10} o {bot_level: 10}");
  const auto measure = [&](const google::protobuf::Message& greed, int calls) {
    const testing::Server server;
    const testing::Api api(server.address());
    Samples milliseconds;
    testing::GreedyPeer neighbour;
    for (int i = 0; i < (quick ? 3 : 20); ++i) {
      if (i == 0 || &greed == &hint) neighbour.CallOverGrpc(server.address(), greed, calls);
      absl::SleepFor(absl::Milliseconds(50));
      const Stopwatch watch;
      // A node budget, so that the answer is the same however long it takes.
      const auto answer = api.Analyze(record + "node_budget: 2000000");
      Require(answer->outcome() == v1::OUTCOME_WIN, "the hint is right");
      milliseconds.Add(1000 * watch.seconds());
    }
    return milliseconds.Median();
  };
  const double alone = measure(review, 0);
  Report("hint_ms.alone", alone);
  Report("hint_vs_alone.beside_320_reviews", measure(review, 320) / alone);
  Report("hint_vs_alone.beside_320_hints", measure(hint, 320) / alone);
  Report("hint_vs_alone.beside_200_bot_games", measure(bots, 200) / alone);
}

void Timeouts(bool quick) {
  const testing::Scratch folder;
  const testing::Server server({"--store=sqlite:" + folder / "games.db"});
  const testing::Api api(server.address());
  Samples delays;
  for (int i = 0; i < (quick ? 10 : 100); ++i) {
    const v1::Game game = api.Create("time_control {per_move {nanos: 100000000}}")->game();
    Require(api.Watch(game.id(), 2)->Read().value().event().has_timed_out(), "clocks run out");
    const auto deadline = std::chrono::seconds(game.turn_deadline().seconds()) +
                          std::chrono::nanoseconds(game.turn_deadline().nanos());
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    delays.Add(std::chrono::duration<double, std::milli>(now - deadline).count());
  }
  Report("deadline_to_watcher_ms.p50", delays.Median());
  Report("deadline_to_watcher_ms.max", delays.Quantile(1));

  Samples after_silence;
  for (int i = 0; i < (quick ? 2 : 10); ++i) {
    absl::SleepFor(absl::Milliseconds(1005 + 10 * i));  // When gRPC's threads would be asleep.
    const Stopwatch watch;
    Require(api.Create("")->has_game(), "a quiet server answers");
    after_silence.Add(1000 * watch.seconds());
  }
  Report("call_after_a_silence_ms.p50", after_silence.Median());
  Report("call_after_a_silence_ms.max", after_silence.Quantile(1));
}

}  // namespace tictactoe::bench
