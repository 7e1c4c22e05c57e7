// Learns the pattern network: play, fit, and play again with the better network.
#include <iostream>
#include <string>
#include <string_view>

#include "tools.h"
#include "trainer.h"

namespace tictactoe::training {
namespace {

constexpr std::string_view kUsage =
    R"(Usage: tictactoe-train [--further] WEIGHTS_FILE PROGRESS_FOLDER [ROUNDS [THREADS]]

Starts from noise, or with --further from the weights that this program was built with.

Goes on from what PROGRESS_FOLDER holds, and writes to both after each round. With ROUNDS, it
stops once that many are done in all. The weights do not depend on stops or on THREADS.
)";

bool Train(Course course, const std::string& weights_path, const std::string& folder, int rounds,
           int threads) {
  Trainer trainer(course, folder);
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

bool Run(std::span<char*> arguments) {
  const std::string_view first = arguments.empty() ? "" : arguments[0];
  if (first == "--help") {
    std::cout << kUsage;
    return true;
  }
  const Course course = first == "--further" ? Course::kFurther : Course::kFromNoise;
  if (course == Course::kFurther) arguments = arguments.subspan(1);
  const size_t count = arguments.size();
  if (count < 2 || count > 4 || arguments[0][0] == '-' || arguments[1][0] == '-') {
    std::cerr << kUsage;
    return false;
  }
  const int last_round = Trainer::Rounds(course);
  const int rounds = count > 2 ? ReadCount(arguments[2]) : last_round;
  const int threads = count > 3 ? ReadCount(arguments[3]) : Cores();
  if (rounds < 1 || rounds > last_round || threads < 1) {
    std::cerr << "ROUNDS must be from 1 to " << last_round << ", and THREADS at least 1.\n";
    return false;
  }
  return Train(course, arguments[0], arguments[1], rounds, std::min(threads, Cores()));
}

}  // namespace
}  // namespace tictactoe::training

int main(int argc, char** argv) {
  return tictactoe::training::Run({argv + 1, argv + argc}) ? 0 : 1;
}
