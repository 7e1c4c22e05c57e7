#include "service/tournaments/standings.h"

#include <algorithm>
#include <tuple>

namespace tictactoe::service {
namespace {

int HalfPointsFor(Mark mark, Result result) {
  if (result == Result::kDraw) return 1;
  return result == WinFor(mark) ? 2 : 0;
}

}  // namespace

std::vector<int> HalfPointsOf(const Tournament& tournament) {
  std::vector<int> half_points(tournament.entrants.size());
  for (const Pairing& pairing : tournament.pairings) {
    const int for_x = HalfPointsFor(Mark::kX, pairing.result());
    if (pairing.is_bye()) {
      half_points[pairing.x] += for_x * tournament.terms.games_per_pairing;
    } else {
      half_points[pairing.x] += for_x;
      half_points[pairing.o] += HalfPointsFor(Mark::kO, pairing.result());
    }
  }
  return half_points;
}

std::vector<Standing> StandingsOf(const Tournament& tournament) {
  const std::vector<int> half_points = HalfPointsOf(tournament);
  std::vector<Standing> standings;
  standings.reserve(half_points.size());
  std::vector<bool> was_paired(half_points.size());
  for (int entrant = 0; const int halves : half_points) {
    standings.push_back({.entrant = entrant++, .points = halves / 2.0});
  }
  for (const Pairing& pairing : tournament.pairings) {
    was_paired[pairing.x] = true;
    if (pairing.is_bye()) continue;
    was_paired[pairing.o] = true;
    const bool is_forfeit = pairing.outcome.absent && pairing.correction == Result::kNone;
    for (const Mark mark : kMarks) {
      Standing& standing = standings[pairing.entrant(mark)];
      const double opponents_points = standings[pairing.entrant(Opponent(mark))].points;
      if (!pairing.is_return && pairing.is_settled()) standing.buchholz += opponents_points;
      standing.sonneborn_berger += HalfPointsFor(mark, pairing.result()) * opponents_points / 2;
      if (pairing.result() == WinFor(mark) && !is_forfeit) ++standing.wins;
    }
  }
  std::erase_if(standings, [&](const Standing& standing) {
    return !was_paired[standing.entrant] && !tournament.entrants[standing.entrant].is_playing();
  });

  // In a round robin everyone has the same opponents, so their points say nothing.
  const bool is_swiss = tournament.terms.system == TournamentSystem::kSwiss;
  const auto merit = [is_swiss](const Standing& standing) {
    return std::tuple(standing.points, is_swiss ? standing.buchholz : 0, standing.sonneborn_berger,
                      standing.wins);
  };
  std::ranges::stable_sort(standings, std::greater(), merit);
  for (size_t i = 0; i < standings.size(); ++i) {
    const bool ties = i > 0 && merit(standings[i]) == merit(standings[i - 1]);
    standings[i].rank = ties ? standings[i - 1].rank : static_cast<int>(i) + 1;
  }
  return standings;
}

}  // namespace tictactoe::service
