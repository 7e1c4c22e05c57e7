// Learns the evaluation from nothing: play, fit, and play again with the better network.
#include <charconv>
#include <fstream>
#include <iostream>
#include <memory>
#include <string_view>

#include "learner.h"
#include "self_play.h"

namespace tictactoe::training {
namespace {

// The search depth and the step size are spread over the schedule. A run may stop short of its end.
constexpr int kScheduleRounds = 100;
constexpr int kDefaultRounds = 86;  // Where the shipped weights were taken.
constexpr int kGamesPerRound = 2500;
constexpr int kStepsPerRound = 1500;

bool Train(const char* path, int rounds) {
  Random random(1);
  Learner learner(random);
  const auto network = std::make_unique<Network>();
  std::deque<Example> examples;
  size_t seen = 0;
  for (int round = 0; round <= rounds; ++round) {
    learner.Export(*network);
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(network.get()), sizeof(Network));
    if (!file.flush()) return false;
    if (round == rounds) break;

    // Later rounds search deeper, remember more and step more finely.
    const float progress = static_cast<float>(round) / kScheduleRounds;
    const uint64_t nodes = 300 + 3000 * round / kScheduleRounds;
    const auto fresh = SelfPlay(*network, kGamesPerRound, nodes, random.Next());
    examples.insert(examples.end(), fresh.begin(), fresh.end());
    seen += fresh.size();
    while (examples.size() > fresh.size() + seen / 2) examples.pop_front();
    const int steps = std::min(kStepsPerRound, 300 * (round + 1));
    const double error = learner.Fit(examples, steps, 0.002F * (1 - progress), random);
    std::cout << "round " << round + 1 << ": " << seen << " positions, mean squared error " << error
              << std::endl;
  }
  return true;
}

}  // namespace
}  // namespace tictactoe::training

int main(int argc, char** argv) {
  int rounds = tictactoe::training::kDefaultRounds;
  if (argc == 3) {
    const std::string_view text = argv[2];
    if (std::from_chars(text.begin(), text.end(), rounds).ptr != text.end()) rounds = 0;
  }
  if (argc < 2 || argc > 3 || argv[1][0] == '-' || rounds < 1 ||
      rounds > tictactoe::training::kScheduleRounds) {
    std::cout << "Usage: tictactoe-train WEIGHTS_FILE [ROUNDS, up to 100]\n";
    return argc == 2 && std::string_view(argv[1]) == "--help" ? 0 : 1;
  }
  if (tictactoe::training::Train(argv[1], rounds)) return 0;
  std::cerr << "Cannot write " << argv[1] << "\n";
  return 1;
}
