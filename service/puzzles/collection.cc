#include "service/puzzles/collection.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_split.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::service {
namespace {

const char* const kPuzzlesFile =
#include "puzzles.inc"
    ;

std::vector<Puzzle> ReadPuzzles() {
  std::vector<Puzzle> puzzles;
  for (const absl::string_view line : absl::StrSplit(kPuzzlesFile, '\n', absl::SkipEmpty())) {
    const std::vector<absl::string_view> fields = absl::StrSplit(line, absl::MaxSplits(' ', 5));
    const auto field = [&](size_t i) {
      return std::string_view(fields.at(i).data(), fields[i].size());
    };
    puzzles.push_back({.id = field(0),
                       .first_rating = std::stoi(std::string(field(2))),
                       .moves_to_win = std::stoi(std::string(field(3))),
                       .solution = field(4),
                       .record = field(5)});
  }
  std::ranges::sort(puzzles, {}, &Puzzle::id);
  return puzzles;
}

}  // namespace

std::span<const Puzzle> AllPuzzles() {
  static const std::vector<Puzzle> kPuzzles = ReadPuzzles();
  return kPuzzles;
}

const Puzzle* FindPuzzle(std::string_view id) {
  const auto found = std::ranges::lower_bound(AllPuzzles(), id, {}, &Puzzle::id);
  return found != AllPuzzles().end() && found->id == id ? &*found : nullptr;
}

// Ids are hashes, so their order is as good as a shuffle, and none comes twice before all have
// come.
const Puzzle& PuzzleOfTheDay(absl::Time now) {
  static const std::vector<Puzzle> kSuitable = [] {
    std::vector<Puzzle> suitable;
    std::ranges::copy_if(AllPuzzles(), std::back_inserter(suitable), [](const Puzzle& puzzle) {
      return puzzle.moves_to_win >= 2 && puzzle.moves_to_win <= 5 && puzzle.first_rating <= 1800;
    });
    return suitable;
  }();
  const auto day = static_cast<uint64_t>((now - absl::UnixEpoch()) / absl::Hours(24));
  return kSuitable[day % kSuitable.size()];
}

const Puzzle& PuzzleNear(double rating, const PuzzleRatings& learned, const PuzzleIds& tried,
                         uint64_t seed) {
  // Each puzzle seems further away by up to this much, so that equal players get different ones.
  constexpr int kBlur = 2000;
  Random random(seed);
  const Puzzle* nearest = nullptr;
  std::pair<bool, double> least;
  for (const Puzzle& puzzle : AllPuzzles()) {
    const auto found = learned.find(puzzle.id);
    const double its_rating = found == learned.end() ? puzzle.first_rating : found->second;
    const std::pair distance(tried.contains(puzzle.id),
                             std::abs(its_rating - rating) + random.Below(kBlur));
    if (nearest != nullptr && distance >= least) continue;
    nearest = &puzzle;
    least = distance;
  }
  return *nearest;
}

}  // namespace tictactoe::service
