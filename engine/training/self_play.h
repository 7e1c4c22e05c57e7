// Makes training examples from the engine's games against itself.
#pragma once

#include <cstdint>
#include <vector>

#include "src/network/pattern_network.h"

namespace tictactoe::training {

struct Example {
  Position position;
  float result;  // What the side to move should expect, 0 to 1.
};

// The examples depend on `seed`, and not on the number of threads.
std::vector<Example> SelfPlay(const PatternNetwork& network, int games, uint64_t nodes_per_move,
                              uint64_t seed, int threads);

}  // namespace tictactoe::training
