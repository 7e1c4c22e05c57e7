// Players: who they are, their devices, and their games.
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "tests/support/people.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::testing {
namespace {

using ::testing::Each;
using ::testing::UnorderedElementsAre;

const std::string kInvalidPlayerField = "INVALID_ARGUMENT/INVALID_FIELD";

template <typename Games>
Words IdsOfGames(const Games& games) {
  Words ids;
  for (const v1::Game& game : games) ids.push_back(game.id());
  return ids;
}

class Players : public OnEachStore {
 protected:
  Reply<v1::GetPlayerResponse> Find(const std::string& request) const {
    return api_.Ask<v1::GetPlayerResponse>(request);
  }
  std::string CodeOf(const std::string& token) const {
    return api_.Ask<v1::CreateLinkCodeResponse>(By(token))->code();
  }
  Reply<v1::RedeemLinkCodeResponse> Redeem(const std::string& code,
                                           const std::string& token) const {
    return api_.Ask<v1::RedeemLinkCodeResponse>(By(token) + "code: '" + code + "'");
  }
  std::string SignOut(const std::string& request) const {
    return api_.Ask<v1::SignOutResponse>(request).outcome;
  }
};
RUN_ON_EACH_STORE(Players);

TEST_P(Players, OneIsMadeOnceAndFoundByTokenOrById) {
  const std::string token = By("the token of an engine");
  const auto made =
      api_.Ask<v1::CreatePlayerResponse>(token + "name: ' Deep Nought ' engine: true");
  EXPECT_EQ(made->profile().name(), "Deep Nought");
  EXPECT_TRUE(made->profile().engine());
  const std::string profile = made->profile().DebugString();
  EXPECT_EQ(api_.Ask<v1::CreatePlayerResponse>(token + "name: 'Other'")->profile().DebugString(),
            profile);
  EXPECT_EQ(Find(token)->profile().DebugString(), profile);
  EXPECT_EQ(Find(Named(made->profile().id()))->profile().DebugString(), profile);

  EXPECT_EQ(Find(Named(kNoGame)).outcome, "NOT_FOUND/PLAYER_NOT_FOUND");
  EXPECT_EQ(Find(By("the token of nobody at all")).outcome, kBadToken);
  EXPECT_EQ(Find(Named("ann")).facts["field"], "player_id");
  EXPECT_EQ(api_.Ask<v1::CreatePlayerResponse>(By("short")).facts["field"], "player_token");
  EXPECT_EQ(api_.Ask<v1::CreatePlayerResponse>(token + "name: 'a\\nb'").facts["field"], "name");
  EXPECT_EQ(
      api_.Ask<v1::SetPushEndpointResponse>(token + "endpoint: 'https://fcm.googleapis.com/x'")
          .outcome,
      "FAILED_PRECONDITION/NOT_ALLOWED");
}

TEST_P(Players, AnyOfTheirTokensPlaysTheirSeatAndTheOwnerGetsNone) {
  const auto created = api_.Create(kOwner + "x {" + By(ann_.token) + "} o {open: true}");
  const std::string id = created->game().id();
  EXPECT_EQ(created->game().x().name(), "Annika Quist");
  EXPECT_EQ(created->game().x().player_id(), ann_.id);
  EXPECT_EQ(created->x_token(), "");
  EXPECT_EQ(api_.Secrets(id, kOwner)->x_token(), "");

  EXPECT_EQ(api_.Join(id, created->o_invitation(), By(ann_.token)).outcome, kInvalidPlayerField);
  EXPECT_EQ(api_.Join(id, created->o_invitation(), As(bob_.token)).facts["field"], "seat_token");
  for (int repeat = 0; repeat < 2; ++repeat) {
    const auto joined = api_.Join(id, created->o_invitation(), By(bob_.token));
    EXPECT_EQ(joined->mark(), v1::MARK_O);
    EXPECT_EQ(joined->seat_token(), "");
    EXPECT_EQ(joined->game().o().player_id(), bob_.id);
  }
  EXPECT_EQ(api_.Move(id, ann_.id, 5).outcome, kBadToken);
  EXPECT_EQ(api_.Move(id, NewPlayer(api_, "Cy").token, 5).outcome, kBadToken);
  EXPECT_EQ(api_.Move(id, NewDevice(api_, ann_.token), 5).outcome, "OK");
  EXPECT_EQ(api_.Move(id, bob_.token, 1).outcome, "OK");
  EXPECT_EQ(api_.Do("GetSeat", id, As(ann_.token))->mark(), v1::MARK_X);
  EXPECT_EQ(api_.Create("x {" + By(ann_.token) + "} o {" + By(ann_.token) + "}").outcome,
            kInvalidPlayerField);
  EXPECT_EQ(api_.Create("x {open: true " + By(ann_.token) + "}").outcome, kInvalidPlayerField);
}

TEST_P(Players, ANewNameIsForGamesToComeAndSpoilsNoRepeat) {
  const std::string request = kOwner + "request_id: 'r' x {" + By(ann_.token) + "}";
  const std::string id = api_.Create(request)->game().id();
  EXPECT_EQ(api_.Ask<v1::UpdatePlayerResponse>(By(ann_.token) + "name: 'Nika'")->profile().name(),
            "Nika");
  EXPECT_EQ(api_.Create(request)->game().id(), id);
  EXPECT_EQ(api_.Get(id)->game().x().name(), "Annika Quist");
  EXPECT_EQ(api_.Get(NewGameOf(api_, ann_, bob_))->game().x().name(), "Nika");
}

TEST_P(Players, ACodeIsReadAsPeopleTypeItAndGivesOneDevice) {
  const auto link = api_.Ask<v1::CreateLinkCodeResponse>(By(ann_.token));
  EXPECT_THAT(link->code(), ::testing::MatchesRegex("[0-9A-HJKMNP-TV-Z]{12}"));
  EXPECT_EQ(link->web_url(), "http://games.example/?view=player#link=" + link->code());
  const std::string typed =
      absl::StrReplaceAll(absl::AsciiStrToLower(link->code()), {{"0", "O"}, {"1", "l"}})
          .insert(4, " - ");

  const Words outcomes = Race(
      4, [&](int i) { return Redeem(typed, "the racing device " + std::to_string(i)).outcome; });
  EXPECT_THAT(outcomes, UnorderedElementsAre("OK", kBadToken, kBadToken, kBadToken));
  for (int i = 0; i < 4; ++i) {
    const std::string token = "the racing device " + std::to_string(i);
    EXPECT_EQ(Redeem(typed, token).outcome, outcomes[i]);
    EXPECT_EQ(Find(By(token))->profile().id(), outcomes[i] == "OK" ? ann_.id : "");
  }
  EXPECT_EQ(Redeem("ABC", "the token of a new device").facts["field"], "code");
  EXPECT_EQ(Redeem(CodeOf(ann_.token), bob_.token).facts["field"], "player_token");
}

TEST_P(Players, CodesAndDevicesHaveTheirLimits) {
  const std::string oldest = CodeOf(ann_.token);
  const std::string second = CodeOf(ann_.token);
  for (int i = 0; i < 3; ++i) CodeOf(ann_.token);
  EXPECT_EQ(Redeem(oldest, "the token of a new device").outcome, kBadToken);
  EXPECT_EQ(Redeem(second, "the token of a new device").outcome, "OK");
  for (int devices = 2; devices < 64; ++devices) NewDevice(api_, ann_.token);
  EXPECT_EQ(Redeem(CodeOf(ann_.token), "the token of one too many").facts["limit_name"], "devices");
  const std::string rescue = admin_.Ask<v1::CreateLinkCodeResponse>(Named(ann_.id))->code();
  EXPECT_EQ(Redeem(rescue, "the token of one too many").outcome, "OK");
}

TEST_P(Players, ATokenThatIsSignedOutStopsWorkingAndCannotComeBack) {
  const std::string id = NewGameOf(api_, ann_, bob_);
  const std::string code = CodeOf(ann_.token);
  const std::string school = "the token of a computer at school";
  ASSERT_EQ(Redeem(code, school).outcome, "OK");
  const auto games = api_.WatchPlayer(school);
  const auto game = api_.WatchWith(id, As(school));
  ASSERT_TRUE(games->Read() && game->Read());

  EXPECT_EQ(SignOut(By(school)), "OK");
  EXPECT_EQ(SignOut(By(school)), "OK");
  const Words outcomes = {games->Finish(),
                          game->Finish(),
                          api_.Move(id, school, 5).outcome,
                          api_.List(By(school)).outcome,
                          api_.Export(By(school))->Finish(),
                          Redeem(code, school).outcome,
                          api_.Ask<v1::CreatePlayerResponse>(By(school)).outcome,
                          api_.Ask<v1::DeletePlayerResponse>(By(school)).outcome,
                          SignOut(By(school) + "other_devices: true"),
                          SignOut(By("the token of nobody at all"))};
  EXPECT_THAT(outcomes, Each(kBadToken));
  EXPECT_EQ(Find(By(school)).facts["retired"], "signed_out");
  EXPECT_EQ(Find(By("the token of nobody at all")).facts["retired"], "");
  EXPECT_EQ(api_.Move(id, ann_.token, 5).outcome, "OK");
}

TEST_P(Players, SigningOutTheOthersAlsoStopsTheirCodes) {
  const std::string lost = NewDevice(api_, ann_.token);
  const std::string code = CodeOf(lost);
  EXPECT_EQ(SignOut(By(ann_.token) + "other_devices: true"), "OK");
  EXPECT_EQ(Find(By(lost)).outcome, kBadToken);
  EXPECT_EQ(Redeem(code, "the token of a thief").outcome, kBadToken);
  EXPECT_EQ(Find(By(ann_.token)).outcome, "OK");
  EXPECT_EQ(Find(By(bob_.token)).outcome, "OK");
}

TEST_P(Players, TheirStreamHasYourTurnFirstAndEachEnding) {
  const std::string hers = NewGameOf(api_, ann_, bob_, {5, 1}, "allow {rematch: true}");
  const std::string his = NewGameOf(api_, ann_, bob_, {5});
  NewGameOf(api_, bob_, NewPlayer(api_, "Cy"));
  const auto stream = api_.WatchPlayer(ann_.token);
  const auto next = [&](const auto& wanted) { return ReadUntil(*stream, wanted).value(); };
  const v1::WatchPlayerResponse first = stream->Read().value();
  EXPECT_EQ(first.profile().id(), ann_.id);
  EXPECT_THAT(IdsOfGames(first.games()), ElementsAre(hers, his));
  EXPECT_EQ(first.awaiting(), 1);

  api_.Move(his, bob_.token, 1);
  EXPECT_THAT(IdsOfGames(next([](const auto& state) { return state.awaiting() == 2; }).games()),
              ElementsAre(his, hers));
  api_.Resign(hers, bob_.token);
  const v1::WatchPlayerResponse won = next([](const auto& state) { return state.awaiting() == 1; });
  EXPECT_EQ(won.games(1).winner(), v1::MARK_X);

  // A rematch waits for her answer, and she needs no invitation to give it.
  const std::string rematch = api_.Do("CreateRematch", hers, As(bob_.token))->game().id();
  EXPECT_THAT(IdsOfGames(next([](const auto& state) { return state.awaiting() == 2; }).games()),
              ElementsAre(rematch, his));
  EXPECT_EQ(api_.Join(rematch, "", By(ann_.token))->game().state(), v1::GAME_STATE_IN_PROGRESS);

  const std::string brief = NewGameOf(api_, ann_, bob_);
  api_.Resign(brief, ann_.token);
  next([&](const v1::WatchPlayerResponse& state) {
    return std::ranges::any_of(state.games(), [&](const v1::Game& game) {
      return game.id() == brief && game.state() == v1::GAME_STATE_FINISHED;
    });
  });
}

TEST_P(Players, AnIdAloneShowsNoPrivateGameAndChangesNothing) {
  NewGameOf(api_, ann_, bob_);
  const std::string by_id = Named(ann_.id);
  const Words needing_an_admin = {api_.Ask<v1::UpdatePlayerResponse>(by_id).outcome,
                                  api_.Ask<v1::DeletePlayerResponse>(by_id).outcome,
                                  api_.Ask<v1::CreateLinkCodeResponse>(by_id).outcome,
                                  api_.Ask<v1::ListPlayersResponse>("name_prefix: 'A'").outcome};
  EXPECT_EQ(api_.List(by_id).outcome, "OK");
  EXPECT_THAT(api_.List(by_id)->games(), ::testing::IsEmpty());
  EXPECT_THAT(api_.Ask<v1::ListPlayersResponse>("")->profiles(), ::testing::IsEmpty());
  EXPECT_THAT(needing_an_admin, Each("PERMISSION_DENIED/NOT_ADMIN"));
  const Words as_a_token = {api_.List(By(ann_.id)).outcome, api_.Export(By(ann_.id))->Finish(),
                            api_.WatchPlayer(ann_.id)->Finish()};
  EXPECT_THAT(as_a_token, Each(kBadToken));
  EXPECT_THAT(api_.List("owner_token: '" + ann_.id + "'")->games(), ::testing::IsEmpty());
  EXPECT_EQ(api_.List(By(ann_.token))->games_size(), 1);
}

TEST_P(Players, TheirDownloadIsReadBackByOurReader) {
  const Someone odd = NewPlayer(api_, R"(\"] \\ 1-0 {)");
  NewGameOf(api_, ann_, odd, {1, 4, 2, 5, 3});
  for (int i = 0; i < 50; ++i) NewGameOf(api_, bob_, ann_, {5});
  NewGameOf(
      api_, ann_, bob_, {55, 51},
      "variant: VARIANT_ULTIMATE time_control {initial {seconds: 300} increment {seconds: 3}} "
      "labels {key: 'club' value: 'north'}");
  NewGameOf(api_, bob_, odd);

  std::string file;
  Words cursors;
  const auto stream = api_.Export(By(ann_.token));
  while (const auto message = stream->Read()) {
    file += message->record() + "\n";
    cursors.push_back(message->cursor());
  }
  EXPECT_EQ(stream->Finish(), "OK");
  EXPECT_THAT(file, HasSubstr("[Clock \"5m+3s\"]\n[Label \"club=north\"]"));
  const std::vector<Record> records = ReadGames(file, {});
  ASSERT_EQ(records.size(), 52);
  for (const Record& record : records) EXPECT_EQ(record.error, "");
  EXPECT_EQ(WriteRecord(records.front().moves), "55 51");
  EXPECT_EQ(WriteRecord(records.back().moves), "1 4 2 5 3");
  EXPECT_EQ(records.back().result, Outcome::kXWon);
  EXPECT_EQ(api_.Export(By(ann_.token) + "cursor: '" + cursors[50] + "'")->Read().value().cursor(),
            cursors[51]);
}

TEST_P(Players, AnAdminFindsRenamesEndsAndLinksAndEachActIsLogged) {
  const Someone rude = NewPlayer(api_, "aNNoying");
  const std::string finished = NewGameOf(api_, rude, bob_, {1, 4, 2, 5, 3});
  const std::string running = NewGameOf(api_, bob_, rude, {5});
  const std::string plain = api_.Create()->game().id();

  const auto first = admin_.Ask<v1::ListPlayersResponse>("name_prefix: 'ANN' page_size: 1");
  const auto second = admin_.Ask<v1::ListPlayersResponse>("name_prefix: 'ANN' page_token: '" +
                                                          first->next_page_token() + "'");
  EXPECT_EQ(first->profiles(0).id(), ann_.id);
  ASSERT_EQ(second->profiles_size(), 1);
  EXPECT_EQ(second->profiles(0).id(), rude.id);
  EXPECT_THAT(IdsOfGames(admin_.List("")->games()), ElementsAre(plain, running, finished));
  EXPECT_THAT(IdsOfGames(admin_.List(Named(rude.id))->games()), ElementsAre(running, finished));

  EXPECT_EQ(admin_.Ask<v1::UpdatePlayerResponse>(Named(rude.id) + "name: 'Guest'").outcome, "OK");
  EXPECT_TRUE(Eventually([&] {
    return api_.Get(finished)->game().x().name() == "Guest" &&
           api_.Get(running)->game().o().name() == "Guest";
  }));
  EXPECT_EQ(api_.Move(running, rude.token, 1)->game().o().name(), "Guest");
  EXPECT_EQ(admin_.Do("EndGame", running, "result: GAME_RESULT_X_WINS")->game().winner(),
            v1::MARK_X);
  const std::string code = admin_.Ask<v1::CreateLinkCodeResponse>(Named(ann_.id))->code();
  EXPECT_EQ(Redeem(code, "the token of her new phone")->profile().id(), ann_.id);
  EXPECT_EQ(admin_.Ask<v1::DeletePlayerResponse>(Named(rude.id)).outcome, "OK");
  EXPECT_EQ(Find(By(rude.token)).outcome, kBadToken);

  Words logged;
  while (logged.size() < 8)
    logged.push_back(server_.process().ReadUntil(" info an admin acted").value());
  EXPECT_THAT(logged, Each(HasSubstr("moderator")));
  EXPECT_THAT(logged[4], ::testing::AllOf(HasSubstr("UpdatePlayer"), HasSubstr(rude.id)));
  EXPECT_THAT(logged[7], HasSubstr("DeletePlayer"));
}

}  // namespace
}  // namespace tictactoe::testing
