#include "service/tournaments/pairing.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>

#include "service/tournaments/matching/matching.h"
#include "service/tournaments/standings.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::service {
namespace {

// Each of these outweighs all that the ones below it can add up to in a round.
constexpr int64_t kCostOfARepeat = int64_t{1} << 50;
constexpr int64_t kCostOfAGap = int64_t{1} << 28;  // For the square of a half point.
constexpr int64_t kCostOfAnUnfairStart = int64_t{1} << 18;

// How hard the look ahead tries.
constexpr int kPlansTried = 16;
constexpr int kAlternativesTried = 6;

using Partners = std::vector<int>;

// Those who are playing, strongest first. If they are an odd number, a last place stands for the
// bye, so that having a second one is just meeting twice.
struct Field {
  explicit Field(const Tournament& tournament);

  int size() const { return static_cast<int>(entrants.size()); }
  bool is_bye(int place) const { return entrants[place] == Pairing::kNobody; }

  void Meet(const Partners& partners) {
    for (int a = 0; a < size(); ++a) ++meetings[a][partners[a]];
  }

  bool AreAllNew(const Partners& partners) const {
    for (int a = 0; a < size(); ++a) {
      if (meetings[a][partners[a]] > 0) return false;
    }
    return true;
  }

  // How many real players that place has yet to meet.
  int CountUnmet(int a) const {
    int unmet = 0;
    for (int b = 0; b < size(); ++b) unmet += a != b && !is_bye(b) && meetings[a][b] == 0 ? 1 : 0;
    return unmet;
  }

  std::vector<int> entrants;
  std::vector<int> half_points;
  std::vector<int> starts;  // How many more meetings each has begun as X than as O.
  std::vector<std::vector<int>> meetings;
};

Field::Field(const Tournament& tournament) {
  const std::vector<int> points = HalfPointsOf(tournament);
  for (int entrant = 0; entrant < std::ssize(points); ++entrant) {
    if (tournament.entrants[entrant].is_playing()) entrants.push_back(entrant);
  }
  // A round robin's schedule needs the same order in every round.
  if (tournament.terms.system == TournamentSystem::kSwiss) {
    std::ranges::stable_sort(entrants, std::greater(), [&](int entrant) {
      return std::pair(points[entrant], tournament.entrants[entrant].rating);
    });
  }
  for (const int entrant : entrants) half_points.push_back(points[entrant]);
  if (size() % 2 == 1) {
    entrants.push_back(Pairing::kNobody);
    half_points.push_back(half_points.back());
  }

  std::map<int, int> places;
  for (int place = 0; place < size(); ++place) places[entrants[place]] = place;
  starts.resize(size());
  meetings.assign(size(), std::vector<int>(size()));
  for (const Pairing& pairing : tournament.pairings) {
    if (pairing.is_return) continue;
    const auto x = places.find(pairing.x);
    const auto o = places.find(pairing.o);
    if (x != places.end() && !pairing.is_bye()) ++starts[x->second];
    if (o != places.end() && !pairing.is_bye()) --starts[o->second];
    if (x == places.end() || o == places.end()) continue;
    ++meetings[x->second][o->second];
    ++meetings[o->second][x->second];
  }
}

class Swiss {
 public:
  Swiss(const Tournament& tournament, const Field& field) : tournament_(tournament), field_(field) {
    for (const int half_points : field.half_points) ++group_sizes_[half_points];
  }

  Partners Pair() const {
    Partners best = Cheapest(/*without=*/{-1, -1});
    const int rounds_after = tournament_.rounds - tournament_.round - 1;
    // While each has met under half of the others, new opponents can always be found for all.
    const bool can_run_out = 2 * tournament_.rounds > field_.size();
    if (!can_run_out || !field_.AreAllNew(best) || LeavesAWay(best, rounds_after)) return best;

    // The lowest boards give way first.
    for (int a = field_.size() - 1, tried = 0; a >= 0 && tried < kAlternativesTried; --a) {
      if (best[a] > a) continue;
      ++tried;
      const Partners other = Cheapest(/*without=*/{best[a], a});
      if (field_.AreAllNew(other) && LeavesAWay(other, rounds_after)) return other;
    }
    return FirstRoundOfAPlan(field_, rounds_after + 1).value_or(best);
  }

 private:
  int64_t Cost(int a, int b) const {
    const int64_t gap = field_.half_points[a] - field_.half_points[b];
    const int64_t cost = field_.meetings[a][b] * kCostOfARepeat + gap * gap * kCostOfAGap;
    if (field_.is_bye(b)) {
      // A latecomer has the fewest points, and has come to play.
      const int first_round = tournament_.entrants[field_.entrants[a]].first_round;
      const bool is_late = first_round > 1 && first_round > tournament_.round;
      return cost + (is_late ? kCostOfARepeat / 2 : 0) + (b - a) * 2;
    }
    const bool both_are_due_one_side = field_.starts[a] * field_.starts[b] > 0;
    const bool is_unfair = both_are_due_one_side && tournament_.terms.games_per_pairing == 1;
    const int ideal_distance = gap == 0 ? group_sizes_.at(field_.half_points[a]) / 2 : 1;
    return cost + (is_unfair ? kCostOfAnUnfairStart : 0) + std::abs(b - a - ideal_distance);
  }

  Partners Cheapest(std::pair<int, int> without) const {
    return CheapestMatching(field_.size(), [&](int a, int b) {
      return Cost(a, b) + (std::pair(a, b) == without ? kCostOfARepeat : 0);
    });
  }

  bool LeavesAWay(const Partners& partners, int rounds) const {
    Field after = field_;
    after.Meet(partners);
    return rounds == 0 || FirstRoundOfAPlan(after, rounds).has_value();
  }

  // A plan is that many rounds with no repeat, whatever the scores. Each try goes only by who has
  // met, so the rest of a plan that is followed is found again in the next round.
  static std::optional<Partners> FirstRoundOfAPlan(const Field& start, int rounds) {
    for (uint64_t plan = 0; plan < kPlansTried; ++plan) {
      Field field = start;
      const auto cost = [&](int a, int b) {
        const auto [low, high] = std::minmax(field.entrants[a], field.entrants[b]);
        const uint64_t whim = Scramble(plan << 32 | (low + 1) << 16 | high) >> 40;
        return field.meetings[a][b] * kCostOfARepeat + static_cast<int64_t>(whim);
      };
      std::vector<Partners> planned;
      while (std::ssize(planned) < rounds) {
        const Partners partners = CheapestMatching(field.size(), cost);
        if (!field.AreAllNew(partners)) break;
        field.Meet(partners);
        planned.push_back(partners);
      }
      if (std::ssize(planned) == rounds) return planned.front();
    }
    return std::nullopt;
  }

  const Tournament& tournament_;
  const Field& field_;
  std::map<int, int> group_sizes_;  // By points.
};

// As many new meetings as there can be, first for those who have most left. For a field that has
// not changed, that is the circle schedule. Two who have met are paired only to sit out.
Partners PairRoundRobin(const Field& field, int round) {
  const int last = field.size() - 1;
  std::vector<int> unmet(field.size());
  for (int a = 0; a <= last; ++a) unmet[a] = field.CountUnmet(a);
  return CheapestMatching(field.size(), [&](int a, int b) -> int64_t {
    if (field.is_bye(b) || field.meetings[a][b] > 0) return 0;
    const bool is_scheduled = (b == last ? 2 * a : a + b) % last == round % last;
    return -kCostOfAGap - (unmet[a] + unmet[b]) * field.size() - (is_scheduled ? 1 : 0);
  });
}

}  // namespace

std::vector<Meeting> PairNextRound(const Tournament& tournament) {
  const Field field(tournament);
  const bool is_swiss = tournament.terms.system == TournamentSystem::kSwiss;
  const Partners partners =
      is_swiss ? Swiss(tournament, field).Pair() : PairRoundRobin(field, tournament.round);
  std::vector<Meeting> meetings;
  std::vector<Meeting> byes;
  for (int a = 0; a < field.size(); ++a) {
    const int b = partners[a];
    if (field.is_bye(a)) continue;
    if (field.is_bye(b) || (!is_swiss && field.meetings[a][b] > 0)) {
      byes.push_back({field.entrants[a], Pairing::kNobody});
    } else if (a < b) {
      const bool by_turns = (std::ssize(meetings) + tournament.round) % 2 == 0;
      const bool a_starts =
          field.starts[a] == field.starts[b] ? by_turns : field.starts[a] < field.starts[b];
      meetings.push_back({field.entrants[a_starts ? a : b], field.entrants[a_starts ? b : a]});
    }
  }
  meetings.insert(meetings.end(), byes.begin(), byes.end());
  return meetings;
}

int RoundsLeftInRoundRobin(const Tournament& tournament) {
  const Field field(tournament);
  int most = 0;
  int twice_the_meetings = 0;
  int players = 0;
  for (int a = 0; a < field.size(); ++a) {
    if (field.is_bye(a)) continue;
    most = std::max(most, field.CountUnmet(a));
    twice_the_meetings += field.CountUnmet(a);
    ++players;
  }
  if (most == 0) return 0;
  const int seats = players / 2 * 2;
  return std::max(most, (twice_the_meetings + seats - 1) / seats);
}

}  // namespace tictactoe::service
