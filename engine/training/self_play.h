// Makes training examples from the engine's games against itself.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "src/network/pattern_network.h"

namespace tictactoe::training {

// What the side to move should expect of each aim, from 0 to 1.
using Chances = std::array<float, kAims.size()>;

struct Example {
  Position position;
  Chances chances;
};

// From a score of the network's.
float ChanceOf(int score);

// The examples depend on `seed`, and not on the number of threads.
std::vector<Example> SelfPlay(const PatternNetwork& network, int games, uint64_t nodes_per_move,
                              uint64_t seed, int threads);

}  // namespace tictactoe::training
