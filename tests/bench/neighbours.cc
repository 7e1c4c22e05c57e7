// Whether the server's own work is in the way of people's moves, and whether it is on time.
#include <csignal>

#include "tests/bench/benchmarks.h"
#include "tests/bench/players.h"
#include "tests/support/server.h"

namespace tictactoe::bench {
namespace {

// Alternates between an idle SQLite server and one with something to do. Each is frozen during the
// other's turn.
class Contrast {
 public:
  explicit Contrast(int expired_games = 0)
      : busy_([&] {
          Fill("sqlite:" + folder_ / "busy.db", expired_games, /*expired=*/true);
          return testing::Words{"--store=sqlite:" + folder_ / "busy.db"};
        }()) {}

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
      players[turn].Pace(500, 0.1);
      latencies[turn].Add(players[turn].Pace(500, 0.9));
    }
    Require(busy_.Metric(still) >= least, "the disturbance lasts");
    ReportLatency(name + ".idle_ms", latencies[0]);
    ReportLatency(name + ".busy_ms", latencies[1]);
  }

 private:
  const testing::Scratch folder_;
  testing::Server idle_{{"--store=sqlite:" + folder_ / "idle.db"}};
  testing::Server busy_;
};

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
  Contrast(quick ? 50'000 : 200'000).Run("mass_expiry", quick, "games", 2000);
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
}

}  // namespace tictactoe::bench
