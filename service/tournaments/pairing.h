// Who meets whom in the next round, as pure functions. They never fail: when nothing better is
// left, two players meet again.
#pragma once

#include <vector>

#include "service/tournaments/tournament.h"

namespace tictactoe::service {

// `o` is Pairing::kNobody for a bye.
struct Meeting {
  int x;
  int o;
};

// Gives one meeting to each entrant who is playing, with the leaders' first. There must be two.
//
// In a Swiss, what matters most comes first: that nobody meets twice or has a second bye, in this
// round or by being left no choice in a later one; that the sum of the squares of the differences
// in points is least; that first moves are shared out; and that, among equals, the upper half meets
// the lower.
std::vector<Meeting> PairNextRound(const Tournament& tournament);

// How many more rounds a round robin needs, at the least. 0 once everyone has met.
int RoundsLeftInRoundRobin(const Tournament& tournament);

}  // namespace tictactoe::service
