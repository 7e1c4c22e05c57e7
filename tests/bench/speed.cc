// The server beside the do-nothing floor.
#include <ctime>
#include <deque>

#include "tests/bench/benchmarks.h"
#include "tests/bench/floor.h"
#include "tests/bench/players.h"
#include "tests/support/postgres.h"
#include "tests/support/server.h"

namespace tictactoe::bench {
namespace {

constexpr int kInFlight = 64;

size_t MeanReplyBytes() {
  const testing::Server server;
  Generator generator;
  Players players(generator, generator.Connect(server.address()), kInFlight);
  while (players.moves() < 8000) players.Flood(0.1);
  return players.mean_reply_bytes();
}

// Opens `count` watches, and waits until each has had its first message.
void OpenWatches(Generator& generator, int target, const std::string& id, int count,
                 int64_t& messages) {
  const int64_t before = messages;
  for (int opened = 1; opened <= count; ++opened) {
    generator.Call(target, "GameService/WatchGame", WatchRequest(id),
                   {[&](std::string_view) { ++messages; }});
    if (opened % 500 == 0 || opened == count)
      generator.RunUntil([&] { return messages >= before + opened; });
  }
}

// Server CPU for each message, in microseconds, while 1,000 watchers follow one game.
double FanOut(const std::string& address, const testing::Process& process, bool real) {
  constexpr int kWatchers = 1000;
  Generator generator;
  const int target = generator.Connect(address);
  Players players(generator, target, 1, real);
  int64_t messages = 0;
  OpenWatches(generator, target, players.next().created.game().id(), kWatchers, messages);
  const double before = process.CpuSeconds();
  while (players.moves() < 40) {
    players.Move();
    players.Settle();
    generator.RunUntil([&] { return messages == (players.moves() + 1) * kWatchers; });
  }
  return 1e6 * (process.CpuSeconds() - before) / static_cast<double>(messages - kWatchers);
}

// Resident KiB for each of `count` idle watchers, ten to a game.
double IdleKib(const std::string& address, const testing::Process& process, bool real, int count) {
  Generator generator;
  const int target = generator.Connect(address, 16);
  std::vector<std::string> ids;
  while (std::ssize(ids) < count / 10)
    ids.push_back(Players(generator, target, 1, real).next().created.game().id());
  const int64_t before = process.ResidentKib();
  int64_t messages = 0;
  for (const std::string& id : ids) OpenWatches(generator, target, id, 10, messages);
  return static_cast<double>(process.ResidentKib() - before) / count;
}

struct Contender {
  Contender(std::string name, const testing::Process& process, Generator& generator,
            const std::string& address, bool real = true)
      : name(std::move(name)),
        process(process),
        players(generator, generator.Connect(address), kInFlight, real) {}

  std::string name;
  const testing::Process& process;
  Players players;
  Samples rates, ratios, cpu, generator_load, latencies;
};

}  // namespace

void Moves(bool quick) {
  const testing::Scratch folder;
  const size_t reply_bytes = MeanReplyBytes();
  Floor floor(reply_bytes);
  testing::Server memory;
  testing::Server sqlite({"--store=sqlite:" + folder / "games.db"});
  Generator generator;
  std::deque<Contender> all;
  all.emplace_back("floor", floor.process, generator, floor.address, false);
  all.emplace_back("memory", memory.process(), generator, memory.address());
  all.emplace_back("sqlite", sqlite.process(), generator, sqlite.address());
  for (Contender& one : all) one.players.Flood(0.5);
  for (int round = 0; round < (quick ? 5 : 15); ++round) {
    double floor_rate = 0;
    for (Contender& one : all) {
      const double cpu = one.process.CpuSeconds();
      const int64_t moves = one.players.moves();
      const std::clock_t own = std::clock();
      const double rate = one.players.Flood(1);
      const auto made = static_cast<double>(one.players.moves() - moves);
      if (floor_rate == 0) floor_rate = rate;
      one.rates.Add(rate);
      one.ratios.Add(rate / floor_rate);
      one.cpu.Add(1e6 * (one.process.CpuSeconds() - cpu) / made);
      one.generator_load.Add(static_cast<double>(std::clock() - own) / CLOCKS_PER_SEC * rate /
                             made);
      one.latencies.Add(one.players.Pace(2000, quick ? 0.3 : 0.7));
    }
  }
  Report("reply_bytes", static_cast<double>(reply_bytes));
  for (const Contender& one : all) {
    if (one.name != "floor") Report("move_rate_vs_floor." + one.name, one.ratios.Median());
    Report("moves_per_second." + one.name, one.rates.Median());
    Report("server_cpu_us_per_move." + one.name, one.cpu.Median());
    Report("generator_share_of_a_core." + one.name, one.generator_load.Median());
    ReportLatency("ms_at_2000_per_second." + one.name, one.latencies);
    Report("resident_mib." + one.name, static_cast<double>(one.process.ResidentKib()) / 1024);
  }
  const auto totals = [&] {
    return std::array{sqlite.Metric("commit_writes_count"), sqlite.Metric("commit_writes_sum"),
                      sqlite.Metric("commit_duration_seconds_sum")};
  };
  const std::array before = totals();
  all[2].players.Flood(1);
  const std::array after = totals();
  Report("sqlite_commit.writes", (after[1] - before[1]) / (after[0] - before[0]));
  Report("sqlite_commit.ms", 1000 * (after[2] - before[2]) / (after[0] - before[0]));
}

void AgainstBaseline(bool quick) {
  Require(!Baseline().empty(), "--baseline names a server");
  testing::Postgres postgres;
  for (const std::string kind :
       {"memory", "sqlite", "sqlite_timed", "postgres", "postgres_timed"}) {
    if (!OnlyPart().empty() && kind != OnlyPart()) continue;
    const bool timed = kind.ends_with("_timed");
    const testing::Scratch folder;
    const auto store = [&](const char* file) -> testing::Words {
      if (kind == "memory") return {"--store=memory"};
      if (kind.starts_with("sqlite")) return {"--store=sqlite:" + folder / file};
      return {"--store=" + postgres.Url(postgres.NewDatabase())};
    };
    // Each pair of processes has a bias of its own, from where their threads happen to run.
    Samples ratios;
    for (int pair = 0; pair < (quick ? 1 : 7); ++pair) {
      const testing::Server server(store("games.db"));
      const testing::Server baseline(store("baseline.db"), {}, {Baseline()});
      Generator generator;
      Players here(generator, generator.Connect(server.address()), kInFlight, true, "", timed);
      Players there(generator, generator.Connect(baseline.address()), kInFlight, true, "", timed);
      ratios.Add(CompareRates(here, there, /*quick=*/true));
    }
    Report("move_rate_vs_baseline." + kind, ratios.Median());
    Report("move_rate_vs_baseline_lowest." + kind, ratios.Quantile(0));
    Report("move_rate_vs_baseline_highest." + kind, ratios.Quantile(1));
  }
}

void Watchers(bool quick) {
  const size_t reply_bytes = MeanReplyBytes();
  Samples floor_cpu;
  Samples real_cpu;
  Samples baseline_cpu;
  for (int round = 0; round < (quick ? 1 : 15); ++round) {
    const Floor floor(reply_bytes);
    testing::Server server;
    floor_cpu.Add(FanOut(floor.address, floor.process, false));
    real_cpu.Add(FanOut(server.address(), server.process(), true));
    if (Baseline().empty()) continue;
    testing::Server baseline({}, {}, {Baseline()});
    baseline_cpu.Add(FanOut(baseline.address(), baseline.process(), true));
  }
  if (!Baseline().empty()) Report("cpu_us_per_message.baseline", baseline_cpu.Median());
  Report("cpu_us_per_message.floor", floor_cpu.Median());
  Report("cpu_us_per_message.server", real_cpu.Median());
  Report("cpu_per_message_vs_floor", real_cpu.Median() / floor_cpu.Median());
  for (const int count : quick ? std::vector{10'000} : std::vector{10'000, 100'000}) {
    const Floor floor(reply_bytes);
    testing::Server server({"--heartbeat_interval=1h"});
    const std::string name = "kib_per_idle_watcher." + std::to_string(count);
    Report(name + ".floor", IdleKib(floor.address, floor.process, false, count));
    Report(name + ".server", IdleKib(server.address(), server.process(), true, count));
    if (Baseline().empty()) continue;
    testing::Server baseline({"--heartbeat_interval=1h"}, {}, {Baseline()});
    Report(name + ".baseline", IdleKib(baseline.address(), baseline.process(), true, count));
  }
}

}  // namespace tictactoe::bench
