// Tournaments through the API. Their rules have tests of their own, in tests/features.
#include "absl/strings/str_cat.h"
#include "tests/support/people.h"

namespace tictactoe::testing {
namespace {

// Nothing runs out of time in a test, unless it says so.
const std::string kAtLeisure = "time_control {per_move {seconds: 86400}} ";

class Tournaments : public OnEachStore {
 protected:
  template <typename Response>
  Reply<Response> On(const std::string& rest = "") const {
    return api_.Ask<Response>(about_ + rest);
  }

  void Create(const std::string& settings, const std::vector<Someone>& players) {
    const auto made = api_.Ask<v1::CreateTournamentResponse>(kOwner + settings);
    ASSERT_EQ(made.outcome, "OK") << made.message;
    about_ = "tournament_id: '" + made->tournament().id() + "' ";
    for (const Someone& player : players) Join(player);
  }

  void Join(const Someone& player) {
    EXPECT_EQ(On<v1::JoinTournamentResponse>(By(player.token)).outcome, "OK");
    tokens_[player.id] = player.token;
  }

  v1::Tournament Start() const { return On<v1::StartTournamentResponse>(kOwner)->tournament(); }

  template <typename Wanted>
  v1::Tournament Await(const Wanted& wanted) const {
    const auto state = ReadUntil(*api_.WatchTournament(about_), [&](const auto& message) {
      return message.has_tournament() && wanted(message.tournament());
    });
    EXPECT_TRUE(state);
    return state ? state->tournament() : v1::Tournament();
  }

  // In each game, the player whose name comes later resigns.
  v1::Tournament PlayOut() const {
    return Await([this](const v1::Tournament& tournament) {
      for (const v1::Pairing& pairing : tournament.pairings()) {
        if (pairing.game_id().empty() || pairing.result() != v1::GAME_RESULT_UNSPECIFIED) continue;
        const v1::Game game = api_.Get(pairing.game_id())->game();
        if (game.state() != v1::GAME_STATE_IN_PROGRESS) continue;  // Its result is on its way.
        api_.Resign(
            game.id(),
            tokens_.at((game.x().name() > game.o().name() ? game.x() : game.o()).player_id()));
      }
      return tournament.state() == v1::TOURNAMENT_STATE_FINISHED;
    });
  }

  static Words Table(const v1::Tournament& tournament) {
    Words rows;
    for (const v1::Standing& row : tournament.standings()) {
      rows.push_back(absl::StrCat(row.rank(), " ", row.name(), " ", row.points(),
                                  row.withdrawn() ? " out" : ""));
    }
    return rows;
  }

  const Someone cy_ = NewPlayer(api_, "Cy");
  std::string about_;
  std::map<std::string, std::string> tokens_;
};

TEST_P(Tournaments, ARoundRobinRunsByItselfAndOutlastsItsGames) {
  Create(kAtLeisure + "name: 'Cup' rated: true system: TOURNAMENT_SYSTEM_ROUND_ROBIN",
         {cy_, bob_, ann_});
  EXPECT_EQ(api_.WatchLobby()->Read()->tournaments(0).player_count(), 3);
  EXPECT_EQ(api_.WatchPlayer(cy_.token)->Read()->tournaments(0).name(), "Cup");
  const std::vector<v1::Tournament> starts = Race(4, [&](int) { return Start(); });
  for (const v1::Tournament& started : starts)
    EXPECT_EQ(started.DebugString(), starts[0].DebugString());
  const auto boards = api_.WatchTournament(about_ + "boards: true");
  const v1::Game game = boards->Read()->games(0);
  EXPECT_EQ(game.tournament_id(), starts[0].id());
  api_.Move(game.id(), tokens_[game.x().player_id()], 5);
  EXPECT_EQ(boards->Read()->games(0).record(), "5");

  const v1::Tournament end = PlayOut();
  EXPECT_THAT(Table(end), ElementsAre("1 Annika Quist 4", "2 Bob 2", "3 Cy 0"));
  EXPECT_EQ(end.rounds(), 3);
  AwaitRating(api_, ann_, 4);
  EXPECT_THAT(api_.WatchLobby()->Read()->tournaments(), ::testing::IsEmpty());
  EXPECT_THAT(api_.WatchPlayer(cy_.token)->Read()->tournaments(), ::testing::IsEmpty());
  int records = 0;
  for (const auto stream = api_.Export(about_); stream->Read();) ++records;
  EXPECT_EQ(records, 6);

  EXPECT_EQ(api_.Delete(game.id(), "the-first-owners-token").outcome, kBadToken);
  EXPECT_EQ(admin_.Delete(game.id(), "").outcome, "OK");
  EXPECT_EQ(On<v1::GetTournamentResponse>()->tournament().DebugString(), end.DebugString());
  EXPECT_EQ(On<v1::JoinTournamentResponse>(By(NewPlayer(api_, "Dee").token)).outcome,
            "FAILED_PRECONDITION/TOURNAMENT_OVER");
}

TEST_P(Tournaments, OnlyTheOrganiserOrAnAdminRunsIt) {
  Create(kAtLeisure + "request_id: 'cup'", {ann_});
  EXPECT_EQ(On<v1::StartTournamentResponse>(kOwner).outcome, "FAILED_PRECONDITION/TOO_EARLY");
  const std::string first = about_;
  Create(kAtLeisure + "request_id: 'cup'", {ann_, bob_});
  EXPECT_EQ(about_, first);
  EXPECT_EQ(api_.Ask<v1::CreateTournamentResponse>(kOwner + "request_id: 'cup'").outcome,
            "INVALID_ARGUMENT/REQUEST_ID_REUSED");
  const std::string other = "owner_token: 'the-token-of-another' ";
  EXPECT_THAT(
      (Words{
          On<v1::StartTournamentResponse>(other).outcome, On<v1::EndTournamentResponse>().outcome,
          On<v1::JoinTournamentResponse>(other + "bot_level: 1").outcome,
          On<v1::LeaveTournamentResponse>(other + Named(bob_.id)).outcome,
          On<v1::SetResultResponse>(other + "result: GAME_RESULT_DRAW game_id: '" + kNoGame + "'")
              .outcome}),
      ::testing::Each(kBadToken));
  EXPECT_EQ(On<v1::JoinTournamentResponse>(kOwner + Named(cy_.id)).outcome,
            "NOT_FOUND/PLAYER_NOT_FOUND");

  EXPECT_EQ(On<v1::LeaveTournamentResponse>(kOwner + Named(bob_.id))->tournament().player_count(),
            1);
  EXPECT_EQ(On<v1::JoinTournamentResponse>(By(bob_.token)).outcome,
            "FAILED_PRECONDITION/NOT_ALLOWED");
  EXPECT_EQ(On<v1::JoinTournamentResponse>(kOwner + Named(bob_.id))->tournament().player_count(),
            2);
  EXPECT_EQ(admin_.Ask<v1::EndTournamentResponse>(about_)->tournament().state(),
            v1::TOURNAMENT_STATE_FINISHED);
  EXPECT_TRUE(server_.process().ReadUntil("EndTournament"));
}

TEST_P(Tournaments, BadSettingsAreNamed) {
  const std::map<std::string, std::string> fields = {
      {"", "owner_token"},
      {kOwner + "rounds: 21", "rounds"},
      {kOwner + "games_per_pairing: 3", "games_per_pairing"},
      {kOwner + "name: 'a\\tb'", "name"},
      {kOwner + "start_time {seconds: 200000000000}", "start_time"},
      {kOwner + "time_control {increment {seconds: 1}}", "time_control.increment"}};
  for (const auto& [request, field] : fields) {
    EXPECT_EQ(api_.Ask<v1::CreateTournamentResponse>(request).facts["field"], field);
  }
  about_ = "tournament_id: '" + kNoGame + "'";
  EXPECT_EQ(On<v1::GetTournamentResponse>().outcome, "NOT_FOUND/TOURNAMENT_NOT_FOUND");
  EXPECT_EQ(api_.WatchTournament(about_)->Finish(), "NOT_FOUND/TOURNAMENT_NOT_FOUND");
}

TEST_P(Tournaments, ACorrectionChangesTheStandingsAndNotTheGame) {
  Create(kAtLeisure + "rounds: 1 games_per_pairing: 1", {ann_, bob_});
  const std::string id = Start().pairings(0).game_id();
  PlayOut();
  const auto watch = api_.WatchTournament(about_);
  ASSERT_TRUE(watch->Read());
  On<v1::SetResultResponse>(kOwner + "result: GAME_RESULT_DRAW game_id: '" + id + "'");
  const v1::Tournament corrected = watch->Read()->tournament();
  EXPECT_THAT(Table(corrected), ElementsAre("1 Annika Quist 0.5", "1 Bob 0.5"));
  EXPECT_TRUE(corrected.pairings(0).corrected());
  EXPECT_EQ(api_.Get(id)->game().end_reason(), v1::END_REASON_RESIGNATION);
}

TEST_P(Tournaments, BotsPlayAtTheStartTimeAndWhoeverStaysAwayIsWithdrawn) {
  Create("rounds: 4 start_time {seconds: 1} time_control {first_move {nanos: 300000000}}", {ann_});
  for (const char* level : {"1", "2", "3"})
    On<v1::JoinTournamentResponse>(kOwner + "bot_level: " + level);
  const v1::Tournament end =
      Await([](const auto& now) { return now.state() == v1::TOURNAMENT_STATE_FINISHED; });
  EXPECT_EQ(end.round(), 4);
  EXPECT_THAT(Table(end), ::testing::Contains(::testing::EndsWith("Annika Quist 0 out")));
  const auto is_hers = [&](const v1::Pairing& one) {
    return one.x_id() == ann_.id || one.o_id() == ann_.id;
  };
  EXPECT_EQ(std::ranges::count_if(end.pairings(), is_hers), 4);
}

TEST_P(Tournaments, NoRoundWaitsForAGameThatIsGoneOrAPlayerWhoIsErased) {
  const Someone dee = NewPlayer(api_, "Dee");
  Create(kAtLeisure + "rounds: 2", {ann_, bob_, cy_, dee});
  const v1::Tournament started = Start();
  for (const v1::Pairing& pairing : started.pairings()) {
    const bool is_hers = pairing.x_id() == ann_.id || pairing.o_id() == ann_.id;
    if (!is_hers && !pairing.game_id().empty()) admin_.Delete(pairing.game_id(), "");
  }
  api_.Ask<v1::DeletePlayerResponse>(By(ann_.token));
  Await([&](const v1::Tournament& now) {
    return now.DebugString().find(ann_.id) == std::string::npos;
  });
  const v1::Tournament end = PlayOut();
  EXPECT_EQ(end.round(), 2);
  EXPECT_THAT(end.DebugString(), Not(HasSubstr("Annika")));
  EXPECT_THAT(Table(end), ::testing::Contains("4  0 out"));
}

TEST_P(Tournaments, ACrashLosesNoResultAndEndingLetsGamesFinish) {
  Create(kAtLeisure + "rounds: 3 games_per_pairing: 1", {ann_, bob_});
  api_.Resign(Start().pairings(0).game_id(), bob_.token);
  server_.Stop(SIGKILL);
  server_.Start();
  api_ = Api(server_.address(), {"Bearer the-key-of-anyone"});
  const std::string id = Await([](const v1::Tournament& now) {
                           return now.round() == 2 && !now.pairings(1).game_id().empty();
                         })
                             .pairings(1)
                             .game_id();
  EXPECT_EQ(On<v1::EndTournamentResponse>(kOwner)->tournament().rounds(), 2);
  api_.Resign(id, bob_.token);
  EXPECT_EQ(Await([](const auto& now) { return now.standings(0).points() == 2; }).pairings_size(),
            2);
}

TEST_P(Tournaments, ItsLinkDoesNotGiveAwayItsRoom) {
  Create("room: 'behind-the-library'", {ann_, bob_});
  EXPECT_THAT(Start().DebugString(), ::testing::Not(HasSubstr("behind-the-library")));
}

TEST_P(Tournaments, ANameStaysTextInTheStandings) {
  std::vector<Someone> players;
  for (const char* name : {"=1+1", "@SUM(A1)", "O\"Neil, Jo", "3-4", "March 2", "Zoë 2"}) {
    players.push_back(NewPlayer(api_, name));
  }
  Create("", players);
  const auto file = On<v1::ExportStandingsResponse>();
  EXPECT_EQ(file->content_type(), "text/csv; charset=utf-8");
  std::string expected = "\uFEFFRank,Name,Points,Buchholz,Sonneborn-Berger,Wins,Withdrawn\r\n";
  for (const char* cell : {"'=1+1", "'@SUM(A1)", "O\"\"Neil, Jo", "'3-4", "'March 2", "Zoë 2"}) {
    absl::StrAppend(&expected, "1,\"", cell, "\",0,0,0,0,no\r\n");
  }
  EXPECT_EQ(file->data(), expected);
}

RUN_ON_EACH_STORE(Tournaments);

}  // namespace
}  // namespace tictactoe::testing
