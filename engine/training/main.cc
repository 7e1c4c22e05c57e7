// Learns the pattern network: play, fit, and play again with the better network.
#include <charconv>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>
#include <thread>

#include "trainer.h"

namespace tictactoe::training {
namespace {

constexpr std::string_view kUsage =
    R"(Usage: tictactoe-train WEIGHTS_FILE PROGRESS_FILE [ROUNDS [THREADS]]

Goes on from PROGRESS_FILE if it exists, and writes both files after each round. With ROUNDS, it
stops once that many are done in all. The weights do not depend on stops or on THREADS.
)";

// 0 unless `text` is a whole number.
int ReadCount(std::string_view text) {
  int count = 0;
  return std::from_chars(text.begin(), text.end(), count).ptr == text.end() ? count : 0;
}

// Leaves the old file whole if the program is stopped midway.
template <typename Write>
bool Replace(const std::string& path, const Write& write) {
  const std::string draft = path + ".new";
  std::ofstream file(draft, std::ios::binary);
  write(file);
  file.close();
  std::error_code error;
  if (file) std::filesystem::rename(draft, path, error);
  if (file && !error) return true;
  std::cerr << "Cannot write " << path << "\n";
  return false;
}

bool Train(const std::string& weights_path, const std::string& progress_path, int rounds,
           int threads) {
  Trainer trainer;
  if (std::ifstream file(progress_path, std::ios::binary); file && !trainer.Load(file)) {
    std::cerr << progress_path << " is not this trainer's progress. Name another file.\n";
    return false;
  }
  while (Replace(weights_path, [&](std::ostream& out) { trainer.WriteWeights(out); })) {
    if (trainer.rounds_done() >= rounds) return true;
    const Trainer::Errors errors = trainer.RunRound(threads);
    if (!Replace(progress_path, [&](std::ostream& out) { trainer.Save(out); })) break;
    std::cout << "round " << trainer.rounds_done() << ": " << trainer.positions()
              << " positions, mean squared error on unseen ones " << errors.before << " before and "
              << errors.after << " after" << std::endl;
  }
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
  const int cores = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  const int rounds = argc > 3 ? ReadCount(argv[3]) : Trainer::kRounds;
  const int threads = argc > 4 ? ReadCount(argv[4]) : cores;
  if (argc < 3 || argc > 5 || argv[1][0] == '-' || argv[2][0] == '-') {
    std::cerr << kUsage;
    return 1;
  }
  if (rounds < 1 || rounds > Trainer::kRounds || threads < 1) {
    std::cerr << "ROUNDS must be from 1 to " << Trainer::kRounds << ", and THREADS at least 1.\n";
    return 1;
  }
  const int used_threads = std::min(threads, cores);
  return tictactoe::training::Train(argv[1], argv[2], rounds, used_threads) ? 0 : 1;
}
