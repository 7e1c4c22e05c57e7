// A tournament's rules, with the ways in which other servers' tournaments have gone wrong.
#include "absl/strings/str_cat.h"
#include "service/tournaments/encoding.h"
#include "tests/features/event.h"

namespace tictactoe::service {
namespace {

using ::testing::ElementsAre;

// The games of whoever is `absent` are forfeited. X's absence is noticed first.
ClubEvent::Play Without(const std::set<int>& absent) {
  return [absent](const Pairing& pairing) -> GameOutcome {
    if (absent.contains(pairing.x)) return {Result::kOWins, Mark::kX};
    if (absent.contains(pairing.o)) return {Result::kXWins, Mark::kO};
    return ClubEvent::LowerWins(pairing);
  };
}

TEST(TournamentRules, APairingHasOneGameHoweverOftenAStepIsRepeated) {
  ClubEvent event(4, {.rounds = 2});
  ASSERT_TRUE(event.BeginNextRound());
  const Tournament paired = event.tournament;
  EXPECT_TRUE(Begin(event.tournament).ok());
  EXPECT_FALSE(event.BeginNextRound());
  EXPECT_EQ(event.tournament, paired);

  NoteOutcome(event.tournament, *paired.pairings[0].game, {Result::kDraw});
  NoteOutcome(event.tournament, *paired.pairings[0].game, {Result::kXWins});
  EXPECT_EQ(event.tournament.pairings[0].result(), Result::kDraw);
}

TEST(TournamentRules, ARoundThatCanOnlyRepeatIsStillPaired) {
  ClubEvent event(2, {.rounds = 5});
  while (event.BeginNextRound()) event.PlayRound();
  EXPECT_TRUE(event.is_finished());
  EXPECT_THAT(HalfPointsOf(event.tournament), ElementsAre(20, 0));
}

TEST(TournamentRules, TheEndWaitsForTheLastGameAndNoLonger) {
  ClubEvent event(2, {.rounds = 1});
  event.BeginNextRound();
  event.PlayGames(ClubEvent::LowerWins);
  EXPECT_FALSE(event.is_finished());
  event.PlayGames(ClubEvent::LowerWins);
  EXPECT_TRUE(event.is_finished());
  EXPECT_THAT(HalfPointsOf(event.tournament), ElementsAre(4, 0));
}

TEST(TournamentRules, LeavingAndJoiningAgainEarnsNoSecondBye) {
  ClubEvent event(5, {.rounds = 5});
  while (event.BeginNextRound()) {
    event.PlayRound();
    for (int entrant = 0; entrant < 5; ++entrant) {
      Leave(event.tournament, entrant, /*by_organiser=*/false);
      EXPECT_TRUE(event.Rejoin(entrant).ok());
    }
  }
  EXPECT_EQ(event.tournament.entrants.size(), 5);
  for (int entrant = 0; entrant < 5; ++entrant)
    EXPECT_EQ(event.CountMeetings(entrant, Pairing::kNobody), 1);
}

TEST(TournamentRules, EightPlayersGetSevenRoundsAndNoTwoMeetTwice) {
  ClubEvent event(8, {.rounds = 7});
  while (event.BeginNextRound()) event.PlayRound();
  EXPECT_THAT(HalfPointsOf(event.tournament), ElementsAre(28, 24, 20, 16, 12, 8, 4, 0));
}

TEST(TournamentRules, WhenAllHaveWithdrawnNobodyIsPaired) {
  ClubEvent event(4, {.rounds = 3});
  event.BeginNextRound();
  event.PlayGames(ClubEvent::LowerWins);
  for (int entrant = 0; entrant < 4; ++entrant)
    Leave(event.tournament, entrant, /*by_organiser=*/false);
  event.PlayGames(ClubEvent::LowerWins);
  EXPECT_FALSE(event.BeginNextRound());
  EXPECT_TRUE(event.is_finished());
  EXPECT_EQ(event.tournament.rounds, 1);
  EXPECT_THAT(HalfPointsOf(event.tournament), ElementsAre(2, 2, 0, 0));
}

TEST(TournamentRules, ALatecomerHasNothingFromEarlierRoundsAndPlaysInTheNext) {
  ClubEvent event(4, {.rounds = 3});
  for (int round = 0; round < 2; ++round) {
    event.BeginNextRound();
    if (round == 1) event.Add();
    event.PlayRound();
  }
  EXPECT_EQ(event.tournament.entrants[4].first_round, 3);
  EXPECT_EQ(HalfPointsOf(event.tournament)[4], 0);
  event.BeginNextRound();
  EXPECT_EQ(event.CountMeetings(4, Pairing::kNobody), 0);
}

TEST(TournamentRules, WhoeverMissesTwoRoundsIsWithdrawnAndMayComeBack) {
  ClubEvent event(6, {.rounds = 4});
  for (int round = 1; round <= 2; ++round) {
    EXPECT_TRUE(event.tournament.entrants[0].is_playing());
    event.BeginNextRound();
    event.PlayRound(Without({0}));
  }
  EXPECT_FALSE(event.tournament.entrants[0].is_playing());
  EXPECT_EQ(event.tournament.player_count, 5);
  EXPECT_TRUE(event.Rejoin(0).ok());
  event.BeginNextRound();
  event.PlayRound(Without({0}));
  EXPECT_TRUE(event.tournament.entrants[0].is_playing());
}

TEST(TournamentRules, TwoWhoBothStayAwayWinNothingFromEachOther) {
  ClubEvent event(2, {.rounds = 1});
  event.BeginNextRound();
  event.PlayRound(Without({0, 1}));
  EXPECT_THAT(HalfPointsOf(event.tournament), ElementsAre(0, 0));
}

TEST(TournamentRules, ARulingLetsTheRoundGoOnAndOutlastsTheGamesEnd) {
  ClubEvent event(2, {.rounds = 2, .games_per_pairing = 1});
  event.BeginNextRound();
  const GameId game = *event.tournament.pairings[0].game;
  EXPECT_TRUE(Correct(event.tournament, game, Result::kDraw).ok());
  EXPECT_TRUE(event.BeginNextRound());
  NoteOutcome(event.tournament, game, {Result::kXWins});
  EXPECT_THAT(HalfPointsOf(event.tournament), ElementsAre(1, 1));
}

TEST(TournamentRules, TiesAreBrokenByOpponentsPointsAndThenByWhomOneBeat) {
  Tournament tournament = {{.terms = {.games_per_pairing = 1}}, std::vector<Entrant>(5)};
  for (const auto& [x, o, result] : {std::tuple{0, 1, Result::kXWins},
                                     {2, 3, Result::kXWins},
                                     {4, Pairing::kNobody, Result::kXWins},
                                     {0, 2, Result::kDraw},
                                     {4, 1, Result::kOWins},
                                     {3, Pairing::kNobody, Result::kXWins}}) {
    tournament.pairings.push_back({.x = x, .o = o, .outcome = {result}});
  }
  std::vector<std::string> rows;
  for (const Standing& row : StandingsOf(tournament)) {
    rows.push_back(absl::StrCat(row.rank, ": ", row.entrant, " ", row.points, " ", row.buchholz,
                                " ", row.sonneborn_berger, " ", row.wins));
  }
  EXPECT_THAT(rows, ElementsAre("1: 0 1.5 2.5 1.75 1", "1: 2 1.5 2.5 1.75 1", "3: 1 1 2.5 1 1",
                                "4: 3 1 1.5 0 0", "5: 4 1 1 0 0"));
}

TEST(TournamentRules, ItHasRoomForItsStatedNumberAndNoMore) {
  ClubEvent event(511, {});
  EXPECT_TRUE(event.Add());
  EXPECT_FALSE(event.Add());
}

TEST(TournamentRules, BeforeTheStartARemovalFreesItsPlace) {
  ClubEvent event(512, {});
  Leave(event.tournament, 7, /*by_organiser=*/true);
  EXPECT_TRUE(event.Add());
  EXPECT_FALSE(event.Add());
}

TEST(TournamentRules, NoFlippedBitPassesForATournament) {
  ClubEvent event(3, {});
  event.BeginNextRound();
  std::array parts = {EncodeHead(event.tournament), EncodeBody(event.tournament)};
  for (std::string& part : parts) {
    for (char& byte : part) {
      byte ^= 4;
      EXPECT_EQ(DecodeTournament(parts[0], parts[1]), std::nullopt);
      byte ^= 4;
    }
  }
}

}  // namespace
}  // namespace tictactoe::service
