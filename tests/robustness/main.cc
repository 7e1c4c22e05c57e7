// tictactoe-robustness: breaks servers and their store under load, and checks that no user could
// tell.
#include <algorithm>
#include <iostream>

#include "absl/flags/flag.h"
#include "command_line/command_line.h"
#include "tests/robustness/checkers.h"
#include "tests/robustness/clusters.h"
#include "tests/robustness/users.h"
#include "tests/support/process.h"

ABSL_FLAG(int, moves, 100'000, "The least number of moves to make.");
ABSL_FLAG(int, faults, 200, "How many faults to spread among them.");
ABSL_FLAG(uint64_t, seed, 1, "Picks the faults and the moves.");
ABSL_FLAG(bool, sqlite, false, "One server on a faulty disk, in place of three on PostgreSQL.");
ABSL_FLAG(bool, rolling, false, "Only restart each replica in turn, with SIGTERM.");
ABSL_FLAG(std::string, other_server, "",
          "With --rolling: another tictactoe-server, to upgrade from.");

namespace tictactoe::testing {
namespace {

std::unique_ptr<Cluster> ChooseCluster() {
  if (absl::GetFlag(FLAGS_rolling)) return NewRollingCluster(absl::GetFlag(FLAGS_other_server));
  return absl::GetFlag(FLAGS_sqlite) ? NewSqliteCluster() : NewPostgresCluster();
}

int Run(int64_t moves, int faults, uint64_t seed) {
  const std::unique_ptr<Cluster> cluster = ChooseCluster();
  // Another release may know no players.
  Users users(cluster->addresses(), seed,
              /*with_players=*/absl::GetFlag(FLAGS_other_server).empty());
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
    if (deck.empty()) deck = cluster->faults();
    std::swap(deck.back(), deck[random.Below(static_cast<int>(deck.size()))]);
    if (!deck.back().inject(random)) {
      problems.push_back("A fault did not go as it should: " + deck.back().name);
    }
    deck.pop_back();
  }

  const History history = users.Finish();
  std::ranges::copy(Check(history), std::back_inserter(problems));
  for (const std::string& problem : problems) std::cout << problem << '\n';
  std::cout << users.moves() << " answered moves in " << history.games.size() << " games, "
            << history.lives.size() << " players erased, " << history.evenings.size()
            << " tournaments, " << faults << " faults, " << problems.size() << " violations\n";
  return problems.empty() ? 0 : 1;
}

}  // namespace
}  // namespace tictactoe::testing

int main(int argc, char** argv) {
  tictactoe::ReadCommandLine(
      {"tictactoe-robustness", "Plays through real servers while faults strike them.\n"}, argc,
      argv);
  return tictactoe::testing::Run(absl::GetFlag(FLAGS_moves),
                                 std::max(absl::GetFlag(FLAGS_faults), 0),
                                 absl::GetFlag(FLAGS_seed));
}
