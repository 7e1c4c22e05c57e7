// Two servers on one PostgreSQL.
#include <sstream>

#include "tests/bench/benchmarks.h"
#include "tests/bench/players.h"
#include "tests/support/postgres.h"
#include "tests/support/server.h"

namespace tictactoe::bench {
namespace {

// Milliseconds from sending a move to one replica until a watcher on the other has it.
Samples AcrossReplicas(Generator& generator, int mover, int watcher, int games) {
  Samples delays;
  for (int i = 0; i < games; ++i) {
    Players players(generator, mover, 1);
    int messages = 0;
    const Generator::Cancel cancel = generator.Call(
        watcher, "GameService/WatchGame", WatchRequest(players.next().created.game().id()),
        {[&](std::string_view) { ++messages; }});
    generator.RunUntil([&] { return messages == 1; });
    for (int move = 1; move <= 30; ++move) {
      const Stopwatch watch;
      players.Move();
      generator.RunUntil([&] { return messages > move; });
      delays.Add(1000 * watch.seconds());
      players.Settle();
    }
    cancel();
  }
  return delays;
}

// Conditional updates of one row a second, each its own transaction, on a table like ours.
double Pgbench(const testing::Postgres& postgres, int seconds) {
  const std::string script = postgres.folder().Write("update.sql", R"(
\set id :client_id * 1000 + random(0, 999)
UPDATE plain SET version = version + 1, data = repeat('x', 400)::bytea WHERE id = :id AND version >= 0;
)");
  const std::string output =
      testing::Execute({testing::Postgres::Tool("pgbench"), "--no-vacuum", "--client=16",
                        "--protocol=prepared", "--time=" + std::to_string(seconds),
                        "--file=" + script, postgres.Url("postgres")})
          .output;
  return std::stod(output.substr(output.find("tps = ") + 6));
}

// The seconds of CPU that the connections of our replicas have used inside PostgreSQL.
double BackendSeconds(const testing::Postgres& postgres) {
  std::istringstream pids(postgres.Sql(
      "postgres", "SELECT pid FROM pg_stat_activity WHERE application_name = 'tictactoe'"));
  double seconds = 0;
  for (pid_t pid = 0; pids >> pid;) seconds += testing::CpuSecondsOf(pid);
  return seconds;
}

double WalBytes(const testing::Postgres& postgres) {
  return std::stod(postgres.Sql("postgres", "SELECT pg_current_wal_lsn() - '0/0'"));
}

}  // namespace

void Replicas(bool quick) {
  const testing::Postgres postgres;
  postgres.Sql("postgres",
               "CREATE TABLE plain (id int PRIMARY KEY, version int, data bytea);"
               "INSERT INTO plain SELECT generate_series(0, 15999), 0, ''");
  testing::Server first({"--store=" + postgres.Url("postgres")});
  testing::Server second({"--store=" + postgres.Url("postgres")});
  Generator generator;
  const int here = generator.Connect(first.address());
  const int there = generator.Connect(second.address());
  ReportLatency("move_to_watcher_on_another_replica_ms",
                AcrossReplicas(generator, here, there, quick ? 2 : 20));

  std::array<Players, 2> players = {Players(generator, here, 128), Players(generator, there, 128)};
  std::map<std::string, Samples> figures;
  for (int round = 0; round < (quick ? 1 : 5); ++round) {
    const double plain = Pgbench(postgres, 3);
    const auto totals = [&] {
      return std::array{static_cast<double>(players[0].moves() + players[1].moves()),
                        first.process().CpuSeconds() + second.process().CpuSeconds(),
                        BackendSeconds(postgres), WalBytes(postgres)};
    };
    const std::array before = totals();
    const Stopwatch watch;
    generator.RunUntil([&] {
      for (Players& some : players) some.MoveAll();
      return watch.seconds() > 3;
    });
    for (Players& some : players) some.Settle();
    const double seconds = watch.seconds();
    const std::array after = totals();
    const double moves = after[0] - before[0];
    figures["pgbench_updates_per_second"].Add(plain);
    figures["moves_per_second"].Add(moves / seconds);
    figures["move_rate_vs_pgbench"].Add(moves / seconds / plain);
    figures["server_cpu_us_per_move"].Add(1e6 * (after[1] - before[1]) / moves);
    figures["backend_cpu_us_per_move"].Add(1e6 * (after[2] - before[2]) / moves);
    figures["wal_bytes_per_move"].Add((after[3] - before[3]) / moves);
  }
  for (const auto& [name, samples] : figures) Report("postgres." + name, samples.Median());
}

}  // namespace tictactoe::bench
