// The cheapest way to pair everyone, by LEMON. Its headers are not C++20, so this is built apart.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace tictactoe::service {

// Pairs 0 to `count` - 1, which must be an even number of them, and gives each one's partner.
// `cost` is asked once about each two, the lower first. No sum of costs may pass 2^59.
std::vector<int> CheapestMatching(int count, const std::function<int64_t(int, int)>& cost);

}  // namespace tictactoe::service
