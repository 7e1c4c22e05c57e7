// Makes training examples from the engine's games against itself.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tictactoe/engine/network.h"

namespace tictactoe::training {

struct Example {
  std::array<std::array<uint32_t, 2>, 10> grids;  // GridFeatures of the mover, then the opponent.
  int context;
  float result;  // What the mover should expect, 0 to 1.
};

// The examples depend on `seed`, and not on the number of threads.
std::vector<Example> SelfPlay(const Network& network, int games, uint64_t nodes_per_move,
                              uint64_t seed);

}  // namespace tictactoe::training
