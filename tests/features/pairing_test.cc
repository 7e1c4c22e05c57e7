// Properties of pairing, over seeded tournaments with random results, late entries and withdrawals.
#include <map>
#include <numeric>
#include <set>

#include "service/tournaments/encoding.h"
#include "service/tournaments/matching/matching.h"
#include "tests/features/event.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::service {
namespace {

using Cost = std::function<int64_t(int, int)>;

// The least cost of pairing all of `left`, by trying every way.
int64_t CheapestByForce(std::vector<int> left, const Cost& cost) {
  if (left.empty()) return 0;
  const int last = left.back();
  left.pop_back();
  int64_t least = INT64_MAX;
  for (int& partner : left) {
    std::swap(partner, left.back());
    least = std::min(
        least, cost(left.back(), last) + CheapestByForce({left.begin(), left.end() - 1}, cost));
    std::swap(partner, left.back());
  }
  return least;
}

TEST(Matching, IsAsCheapAsTryingEveryWay) {
  Random random(1);
  for (int turn = 0; turn < 1000; ++turn) {
    std::vector<int> all(2 + 2 * random.Below(5));
    std::iota(all.begin(), all.end(), 0);
    const uint64_t salt = random.Next();
    const Cost cost = [salt](int a, int b) {
      const uint64_t bits = Scramble(salt + std::min(a, b) * 16 + std::max(a, b));
      return static_cast<int64_t>(bits % 5 << (bits >> 8) % 3 * 25);
    };
    const std::vector<int> partners = CheapestMatching(static_cast<int>(all.size()), cost);
    int64_t twice = 0;
    for (const int a : all) twice += cost(a, partners[a]);
    ASSERT_EQ(twice, 2 * CheapestByForce(all, cost));
  }
}

// What was so before a round, and what a way of pairing it would cost.
struct BeforeRound {
  explicit BeforeRound(const Tournament& tournament) : half_points(HalfPointsOf(tournament)) {
    for (int entrant = 0; entrant < std::ssize(half_points); ++entrant) {
      if (!tournament.entrants[entrant].is_playing()) continue;
      field.push_back(entrant);
      lowest = std::min(lowest, half_points[entrant]);
      has_latecomer |=
          tournament.round > 0 && tournament.entrants[entrant].first_round > tournament.round;
    }
    if (field.size() % 2 == 1) field.insert(field.begin(), Pairing::kNobody);
    for (const Pairing& one : tournament.pairings)
      met[std::minmax(one.x, one.o)] += one.is_return ? 0 : 1;
  }

  int64_t Repeats(int a, int b) const {
    const auto times = met.find(std::minmax(a, b));
    return times == met.end() ? 0 : times->second;
  }

  // A repeat costs more than any gaps in points. The bye has the points of the last player.
  int64_t Cost(int a, int b) const {
    const auto points = [this](int one) {
      return one == Pairing::kNobody ? lowest : half_points[one];
    };
    return Repeats(a, b) * 1'000'000 + (points(a) - points(b)) * (points(a) - points(b));
  }

  std::vector<int> half_points;
  std::vector<int> field;
  std::map<std::pair<int, int>, int> met;
  int lowest = INT32_MAX;
  bool has_latecomer = false;
};

void ExpectEachOnce(const BeforeRound& before, const std::vector<Meeting>& meetings) {
  std::multiset<int> paired;
  for (const auto& [x, o] : meetings) paired.insert({x, o});
  paired.erase(Pairing::kNobody);
  std::multiset<int> playing(before.field.begin(), before.field.end());
  playing.erase(Pairing::kNobody);
  EXPECT_EQ(paired, playing);
}

void ExpectAGoodSwissRound(const BeforeRound& before, const ClubEvent& event) {
  const Cost repeats = std::bind_front(&BeforeRound::Repeats, &before);
  const Cost cost = std::bind_front(&BeforeRound::Cost, &before);
  const auto total = [&](const Cost& each) {
    int64_t sum = 0;
    for (const auto& [x, o] : event.meetings) sum += each(x, o);
    return sum;
  };
  // The matching has been held to brute force, and stands in for it in a large field.
  const auto least = [&](const Cost& each) {
    const std::vector<int>& field = before.field;
    if (field.size() <= 10) return CheapestByForce(field, each);
    const auto by_place = [&](int a, int b) { return each(field[a], field[b]); };
    int64_t twice = 0;
    int a = 0;
    for (const int b : CheapestMatching(static_cast<int>(field.size()), by_place))
      twice += by_place(a++, b);
    return twice / 2;
  };
  if (total(repeats) > 0) {
    EXPECT_EQ(total(repeats), least(repeats));
  }
  // Points give way to two things: keeping new opponents for later, and a latecomer's first game.
  const bool can_run_out = 2 * event.tournament.rounds > std::ssize(before.field);
  const bool spares_a_latecomer = before.has_latecomer && before.field[0] == Pairing::kNobody;
  if (!can_run_out && !spares_a_latecomer) {
    EXPECT_EQ(total(cost), least(cost));
  }
}

void RunAtRandom(int players, TournamentTerms terms, Random& random) {
  terms.games_per_pairing = 1 + random.Below(2);
  const bool unsettled = random.Below(3) > 0;
  ClubEvent event(players, terms);
  const auto play = [&](const Pairing& /*pairing*/) -> GameOutcome {
    if (unsettled && random.Below(20) == 0) return {Result::kXWins, Mark::kO};
    return {static_cast<Result>(1 + random.Below(3))};
  };
  for (BeforeRound before(event.tournament); event.BeginNextRound();
       before = BeforeRound(event.tournament)) {
    ASSERT_LE(event.tournament.round, 100) << "It does not end.";
    ExpectEachOnce(before, event.meetings);
    if (terms.system == TournamentSystem::kSwiss) {
      ExpectAGoodSwissRound(before, event);
    } else {
      for (const auto& [x, o] : event.meetings)
        EXPECT_TRUE(o == Pairing::kNobody || before.Repeats(x, o) == 0);
    }
    const int anyone = random.Below(static_cast<int>(event.tournament.entrants.size()));
    if (unsettled && random.Below(3) == 0) Leave(event.tournament, anyone, /*by_organiser=*/false);
    if (unsettled && random.Below(3) == 0) event.Rejoin(anyone).IgnoreError();
    if (unsettled && random.Below(3) == 0 && event.tournament.round < 5) event.Add();
    event.PlayRound(play);
  }
  EXPECT_TRUE(event.is_finished());
  EXPECT_EQ(DecodeTournament(EncodeHead(event.tournament), EncodeBody(event.tournament)),
            event.tournament);
}

TEST(Pairing, EverySwissIsFairAndEnds) {
  Random random(1);
  for (int turn = 0; turn < 400 && !HasFailure(); ++turn) {
    SCOPED_TRACE(turn);
    RunAtRandom(2 + turn % (turn < 300 ? 11 : 59), {.rounds = random.Below(8)}, random);
  }
  for (const int players : {127, 256, 512}) RunAtRandom(players, {.rounds = 6}, random);
}

TEST(Pairing, EveryRoundRobinIsFairAndEnds) {
  Random random(1);
  for (int turn = 0; turn < 124 && !HasFailure(); ++turn) {
    SCOPED_TRACE(turn);
    RunAtRandom(2 + turn % 31, {.system = TournamentSystem::kRoundRobin}, random);
  }
}

TEST(Pairing, InARoundRobinAllMeetInTheFewestRoundsAndShareFirstMoves) {
  for (int players = 2; players <= 32; ++players) {
    ClubEvent event(players, {.system = TournamentSystem::kRoundRobin, .games_per_pairing = 1});
    EXPECT_EQ(event.tournament.rounds, players - 1 + players % 2);
    while (event.BeginNextRound()) event.PlayRound();
    EXPECT_EQ(event.tournament.round, players - 1 + players % 2);
    for (int a = 0; a < players; ++a) {
      for (int b = 0; b < a; ++b) ASSERT_EQ(event.CountMeetings(a, b), 1);
      const auto starts =
          std::ranges::count(event.tournament.pairings, a, &Pairing::x) - players % 2;
      EXPECT_LE(std::abs(2 * starts - (players - 1)), 3) << a << " of " << players;
    }
  }
}

TEST(Pairing, ALongSwissInASmallFieldNeverRunsOutOfOpponents) {
  Random random(1);
  for (int turn = 0; turn < 240; ++turn) {
    const int players = 5 + turn % 12;
    const int rounds = players - 1 + players % 2 - turn / 12 % 2;
    ClubEvent event(players, {.rounds = rounds});
    while (event.BeginNextRound()) {
      for (const auto& [x, o] : event.meetings) ASSERT_EQ(event.CountMeetings(x, o), 1) << turn;
      event.PlayRound(
          [&](const Pairing&) { return GameOutcome{static_cast<Result>(1 + random.Below(3))}; });
    }
    EXPECT_EQ(event.tournament.round, rounds);
  }
}

}  // namespace
}  // namespace tictactoe::service
