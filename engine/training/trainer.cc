#include "trainer.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "src/network/evaluator.h"
#include "tools.h"

namespace tictactoe::training {
namespace {

namespace fs = std::filesystem;

struct Stage {
  int last_round;
  int games;  // In a round.
  uint64_t nodes_per_move;
  size_t rounds_kept;
  int steps;
  float rate;
};

// Quick games teach a network that knows nothing as much as slow ones would. A long fit
// gains more than many short ones, but only once there are many examples.
constexpr std::array<Stage, 4> kFromNoise = {{
    {10, 5'000, 150, 3, 150, 0.004F},
    {24, 10'000, 400, 6, 600, 0.003F},
    {36, 14'000, 1'000, 12, 1'600, 0.002F},
    {37, 14'000, 1'000, 13, 16'000, 0.002F},
}};

// Short fits would only blur a network that has had a long one, so the first rounds just play.
constexpr std::array<Stage, 2> kFurther = {{
    {15, 13'000, 1'500, 16, 0, 0},
    {16, 13'000, 1'500, 16, 16'000, 0.001F},
}};

constexpr size_t kUnseenOneIn = 50;

std::span<const Stage> StagesOf(Course course) {
  if (course == Course::kFurther) return kFurther;
  return kFromNoise;
}

const Stage& StageOf(Course course, int round) {
  return *std::ranges::lower_bound(StagesOf(course), round, {}, &Stage::last_round);
}

// By the integer network, so that it shows what rounding costs too.
double MeanSquaredError(const PatternNetwork& network, std::span<const Example> examples) {
  Evaluator evaluator(network, size_t{1} << 20);
  double sum = 0;
  for (const auto& [position, chances] : examples) {
    const float guess = ChanceOf(evaluator.Score(position, Aim::kBestResult));
    sum += std::pow(guess - chances[Index(Aim::kBestResult)], 2);
  }
  return sum / static_cast<double>(examples.size());
}

// False unless the file has just as many bytes.
bool ReadFile(const fs::path& path, std::span<std::byte> bytes) {
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  return file && file.peek() == EOF;
}

}  // namespace

int Trainer::Rounds(Course course) { return StagesOf(course).back().last_round; }

Trainer::Trainer(Course course, const fs::path& folder)
    : course_(course), folder_(folder / (course == Course::kFurther ? "further" : "from-noise")) {
  if (course == Course::kFurther) learner_.Import(PatternNetwork::Trained());
}

std::unique_ptr<PatternNetwork> Trainer::MakeNetwork() const {
  auto network = std::make_unique<PatternNetwork>();
  learner_.Export(*network);
  return network;
}

Trainer::Errors Trainer::RunRound(int threads) {
  const Stage& stage = StageOf(course_, rounds_done() + 1);
  Random random(rounds_done());
  const std::vector<Example> fresh =
      SelfPlay(*MakeNetwork(), stage.games, stage.nodes_per_move, random.Next(), threads);
  const std::span unseen = std::span(fresh).first(fresh.size() / kUnseenOneIn);
  examples_.insert(examples_.end(), fresh.begin() + std::ssize(unseen), fresh.end());
  counts_.push_back(fresh.size() - unseen.size());
  if (counts_.size() > stage.rounds_kept) {
    examples_.erase(examples_.begin(), examples_.begin() + static_cast<ptrdiff_t>(counts_.front()));
    counts_.erase(counts_.begin());
  }

  const double error_before = MeanSquaredError(*MakeNetwork(), unseen);
  learner_.Fit(examples_, stage.steps, stage.rate, random);
  return {error_before, MeanSquaredError(*MakeNetwork(), unseen)};
}

fs::path Trainer::ExamplesFile(int round) const {
  return folder_ / ("round-" + std::to_string(round));
}

// The learner's file says how many rounds are done, so it follows that round's examples.
bool Trainer::Save() const {
  const bool saved =
      ReplaceFile(ExamplesFile(rounds_done()), std::span(examples_).last(counts_.back())) &&
      ReplaceFile(folder_ / "learner", learner_.bytes());
  std::error_code ignored;
  if (saved) fs::remove(ExamplesFile(rounds_done() - static_cast<int>(counts_.size())), ignored);
  return saved;
}

bool Trainer::Resume() {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (!fs::exists(folder_ / "learner", error)) return !error;
  if (!ReadFile(folder_ / "learner", learner_.bytes())) return false;
  if (rounds_done() < 1 || rounds_done() > Rounds(course_)) return false;

  size_t kept = 0;
  for (int round = 1; round <= rounds_done(); ++round) {
    kept = std::min(kept + 1, StageOf(course_, round).rounds_kept);
  }
  for (int round = rounds_done() - static_cast<int>(kept) + 1; round <= rounds_done(); ++round) {
    const size_t count = fs::file_size(ExamplesFile(round), error) / sizeof(Example);
    if (error || count == 0) return false;
    counts_.push_back(count);
    examples_.resize(examples_.size() + count);
    const std::span added = std::span(examples_).last(count);
    if (!ReadFile(ExamplesFile(round), std::as_writable_bytes(added))) return false;
  }
  return true;
}

}  // namespace tictactoe::training
