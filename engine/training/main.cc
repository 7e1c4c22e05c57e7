// Learns the pattern network: play, fit, and play again with the better network.
#include <iostream>
#include <string>
#include <string_view>

#include "tools.h"
#include "trainer.h"

namespace tictactoe::training {
namespace {

constexpr std::string_view kUsage =
    R"(Usage: tictactoe-train WEIGHTS_FILE PROGRESS_FOLDER [ROUNDS [THREADS]]

Goes on from what PROGRESS_FOLDER holds, and writes to both after each round. With ROUNDS, it
stops once that many are done in all. The weights do not depend on stops or on THREADS.
)";

bool Train(const std::string& weights_path, const std::string& folder, int rounds, int threads) {
  Trainer trainer(folder);
  if (!trainer.Resume()) {
    std::cerr << folder << " is not a folder of this trainer's progress. Name another.\n";
    return false;
  }
  while (ReplaceFile(weights_path, std::span(trainer.MakeNetwork().get(), 1))) {
    if (trainer.rounds_done() >= rounds) return true;
    const Trainer::Errors errors = trainer.RunRound(threads);
    if (!trainer.Save()) {
      std::cerr << "Cannot write in " << folder << "\n";
      return false;
    }
    std::cout << "round " << trainer.rounds_done() << ": " << trainer.positions()
              << " positions, mean squared error on unseen ones " << errors.before << " before and "
              << errors.after << " after" << std::endl;
  }
  std::cerr << "Cannot write " << weights_path << "\n";
  return false;
}

}  // namespace
}  // namespace tictactoe::training

int main(int argc, char** argv) {
  using tictactoe::training::kUsage;
  using tictactoe::training::ReadCount;
  using tictactoe::training::Trainer;
  if (argc == 2 && std::string_view(argv[1]) == "--help") {
    std::cout << kUsage;
    return 0;
  }
  const int cores = tictactoe::training::Cores();
  const int rounds = argc > 3 ? ReadCount(argv[3]) : Trainer::Rounds();
  const int threads = argc > 4 ? ReadCount(argv[4]) : cores;
  if (argc < 3 || argc > 5 || argv[1][0] == '-' || argv[2][0] == '-') {
    std::cerr << kUsage;
    return 1;
  }
  if (rounds < 1 || rounds > Trainer::Rounds() || threads < 1) {
    std::cerr << "ROUNDS must be from 1 to " << Trainer::Rounds() << ", and THREADS at least 1.\n";
    return 1;
  }
  const int used_threads = std::min(threads, cores);
  return tictactoe::training::Train(argv[1], argv[2], rounds, used_threads) ? 0 : 1;
}
