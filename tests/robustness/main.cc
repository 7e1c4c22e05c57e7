// tictactoe-robustness: breaks three replicas and their PostgreSQL under load, and checks that no
// user could tell.
#include <algorithm>
#include <csignal>
#include <iostream>

#include "absl/flags/flag.h"
#include "command_line/command_line.h"
#include "tests/robustness/checkers.h"
#include "tests/robustness/cutter.h"
#include "tests/robustness/users.h"
#include "tests/support/postgres.h"
#include "tests/support/server.h"

ABSL_FLAG(int, moves, 100'000, "The least number of moves to make.");
ABSL_FLAG(int, faults, 200, "How many faults to spread among them.");
ABSL_FLAG(uint64_t, seed, 1, "Picks the faults and the moves.");
ABSL_FLAG(bool, rolling, false, "Only restart each replica in turn, with SIGTERM.");

namespace tictactoe::testing {
namespace {

enum Fault : uint8_t { kKill, kFreeze, kTerminate, kCrashPostgres, kCutAfterCommit };

struct Cluster {
  // False if the fault did not go as it should.
  bool Inject(Fault fault, Server& server, Random& random) {
    const std::chrono::milliseconds outage(random.Below(1000));
    switch (fault) {
      case kKill:
      case kTerminate: {
        const int code = server.Stop(fault == kKill ? SIGKILL : SIGTERM);
        server.Start();
        return code == (fault == kKill ? 128 + SIGKILL : 0);
      }
      case kFreeze:
        server.process().Signal(SIGSTOP);
        std::this_thread::sleep_for(outage);
        server.process().Signal(SIGCONT);
        return true;
      case kCrashPostgres:
        postgres.Crash();
        std::this_thread::sleep_for(outage);
        postgres.Start();
        return true;
      case kCutAfterCommit:
        return cutter.CutAfterACommit();
    }
    return false;
  }

  Postgres postgres;
  Cutter cutter{postgres.port()};
  const Words flags = {"--store=" + postgres.Url("postgres", cutter.port())};
  std::array<Server, 3> servers = {Server(flags), Server(flags), Server(flags)};
};

int Run(int64_t moves, int faults, uint64_t seed, bool rolling) {
  Cluster cluster;
  std::vector<std::string> addresses;
  addresses.reserve(cluster.servers.size());
  for (const Server& server : cluster.servers) addresses.push_back(server.address());
  Users users(addresses, seed);
  Random random(seed);
  std::vector<std::string> problems;
  std::vector<Fault> deck;  // Each kind is dealt once before any comes again.
  for (int i = 0; i <= faults; ++i) {
    const int64_t goal = std::max<int64_t>(moves * (i + 1) / (faults + 1), users.moves() + 20);
    if (!Eventually([&] { return users.moves() >= goal; })) {
      problems.emplace_back("Play has stalled.");
      break;
    }
    if (i == faults) break;
    if (deck.empty()) deck = {kKill, kFreeze, kTerminate, kCrashPostgres, kCutAfterCommit};
    std::swap(deck.back(), deck[random.Below(static_cast<int>(deck.size()))]);
    const Fault fault = rolling ? kTerminate : deck.back();
    deck.pop_back();
    if (!cluster.Inject(fault, cluster.servers[rolling ? i % 3 : random.Below(3)], random))
      problems.push_back("Fault " + std::to_string(i + 1) + " did not go as it should.");
  }

  const History history = users.Finish();
  std::ranges::copy(Check(history), std::back_inserter(problems));
  for (const std::string& problem : problems) std::cout << problem << '\n';
  std::cout << users.moves() << " answered moves in " << history.games.size() << " games, "
            << faults << " faults, " << problems.size() << " violations\n";
  return problems.empty() ? 0 : 1;
}

}  // namespace
}  // namespace tictactoe::testing

int main(int argc, char** argv) {
  tictactoe::ReadCommandLine(
      {"tictactoe-robustness", "Plays through three replicas while faults strike them.\n"}, argc,
      argv);
  return tictactoe::testing::Run(absl::GetFlag(FLAGS_moves),
                                 std::max(absl::GetFlag(FLAGS_faults), 0),
                                 absl::GetFlag(FLAGS_seed), absl::GetFlag(FLAGS_rolling));
}
