// The puzzles that ship with the server, which `tictactoe-puzzles` has mined, and which one to set.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "tictactoe/engine/types.h"

namespace tictactoe::service {

struct Puzzle {
  std::string_view id;
  int first_rating = 0;
  int moves_to_win = 0;
  std::string_view solution;  // The one move that wins.
  std::string_view record;
};

// In order of id.
std::span<const Puzzle> AllPuzzles();
// Null if there is none.
const Puzzle* FindPuzzle(std::string_view id);

// It depends only on the date in UTC, and is neither the shortest kind nor very hard.
const Puzzle& PuzzleOfTheDay(absl::Time now);

// By id.
using PuzzleRatings = std::map<std::string, double, std::less<>>;
using PuzzleIds = std::set<std::string, std::less<>>;

// One that is near `rating`, and is not among `tried` unless all are. `seed` picks among those.
const Puzzle& PuzzleNear(double rating, const PuzzleRatings& learned, const PuzzleIds& tried,
                         uint64_t seed);

}  // namespace tictactoe::service
