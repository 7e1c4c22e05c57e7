// Points and tiebreaks, which follow from the pairings' results alone.
#pragma once

#include <vector>

#include "service/tournaments/tournament.h"

namespace tictactoe::service {

struct Standing {
  int entrant = 0;
  int rank = 0;
  double points = 0;
  double buchholz = 0;
  double sonneborn_berger = 0;
  int wins = 0;
};

// For each entrant.
std::vector<int> HalfPointsOf(const Tournament& tournament);

// Best first. Someone who left without ever being paired has none.
std::vector<Standing> StandingsOf(const Tournament& tournament);

}  // namespace tictactoe::service
