#include "trainer.h"

#include <istream>
#include <ostream>

namespace tictactoe::training {
namespace {

constexpr int kGamesPerRound = 9000;
constexpr uint64_t kNodesPerMove = 1000;

constexpr size_t kUnseenOneIn = 50;

// The start of a progress file.
struct Header {
  static constexpr uint64_t kMark = 0x7474'742d'7472'6e31;

  uint64_t mark = kMark;
  uint64_t rounds_done = 0;
  uint64_t examples = 0;
};

struct Pace {
  float rate;
  size_t examples_for_a_step;
};

// The network starts well trained, and would learn a few examples by heart. So the first rounds fit
// gently, and none goes over its examples more than about twice.
Pace PaceOf(int round) {
  constexpr int kGentleRounds = 4;
  if (round <= kGentleRounds) return {0.0003F, 2500};
  return {0.001F, 1000};
}

}  // namespace

Trainer::Trainer() : learner_(Network::Trained()) {}

Trainer::Errors Trainer::RunRound(int threads) {
  Random random(rounds_done_);
  const std::vector<Example> fresh =
      SelfPlay(*MakeNetwork(), kGamesPerRound, kNodesPerMove, random.Next(), threads);
  const std::span unseen = std::span(fresh).first(fresh.size() / kUnseenOneIn);
  examples_.insert(examples_.end(), fresh.begin() + std::ssize(unseen), fresh.end());

  const double error_before = learner_.Error(unseen);
  const Pace pace = PaceOf(++rounds_done_);
  const auto steps = static_cast<int>(examples_.size() / pace.examples_for_a_step);
  learner_.Fit(examples_, steps, pace.rate, random);
  return {error_before, learner_.Error(unseen)};
}

std::unique_ptr<PatternNetwork> Trainer::MakeNetwork() const {
  auto network = std::make_unique<PatternNetwork>();
  learner_.Export(*network);
  return network;
}

void Trainer::WriteWeights(std::ostream& out) const {
  out.write(reinterpret_cast<const char*>(MakeNetwork().get()), sizeof(PatternNetwork));
}

void Trainer::Save(std::ostream& out) const {
  const Header header = {.rounds_done = static_cast<uint64_t>(rounds_done_),
                         .examples = examples_.size()};
  out.write(reinterpret_cast<const char*>(&header), sizeof(header));
  learner_.Save(out);
  for (const Example& example : examples_) {
    out.write(reinterpret_cast<const char*>(&example), sizeof(example));
  }
}

bool Trainer::Load(std::istream& in) {
  Header header;
  in.read(reinterpret_cast<char*>(&header), sizeof(header));
  if (!in || header.mark != Header::kMark || header.rounds_done > kRounds) return false;
  rounds_done_ = static_cast<int>(header.rounds_done);
  learner_.Load(in);
  examples_.clear();
  Example example = {Position(), 0};
  while (in.read(reinterpret_cast<char*>(&example), sizeof(example))) examples_.push_back(example);
  return !examples_.empty() && examples_.size() == header.examples;
}

}  // namespace tictactoe::training
