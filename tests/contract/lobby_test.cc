// Seeks, challenges and rooms.
#include "tests/support/people.h"

namespace tictactoe::testing {
namespace {

const std::string kBlitz = "time_control {initial {seconds: 1800} first_move {seconds: 1800}} ";

class Lobby : public OnEachStore {
 protected:
  using OnEachStore::OnEachStore;

  v1::Seek Seek(const Someone& player, const std::string& rest = "") const {
    const auto made = api_.Ask<v1::CreateSeekResponse>(By(player.token) + rest);
    EXPECT_EQ(made.outcome, "OK") << made.message;
    return made->seek();
  }

  template <typename Response>
  Reply<Response> Act(const Someone& player, const v1::Seek& seek) const {
    return api_.Ask<Response>(By(player.token) + "seek_id: '" + seek.id() + "'");
  }
  auto Accept(const Someone& player, const v1::Seek& seek) const {
    return Act<v1::AcceptSeekResponse>(player, seek);
  }
  auto Cancel(const Someone& player, const v1::Seek& seek) const {
    return Act<v1::CancelSeekResponse>(player, seek);
  }

  // As the player's own stream shows it, once it has closed.
  v1::Seek AwaitClosing(const Someone& player, v1::Seek seek) const {
    ReadUntil(*api_.WatchPlayer(player.token), [&](const v1::WatchPlayerResponse& state) {
      for (const v1::Seek& each : state.seeks()) {
        if (each.id() == seek.id()) seek = each;
      }
      return seek.state() != v1::SEEK_STATE_OPEN;
    });
    return seek;
  }

  v1::WatchLobbyResponse Look(const std::string& request = "") const {
    return api_.WatchLobby(request)->Read().value();
  }

  const Someone cy_ = NewPlayer(api_, "Cy");
};

TEST_P(Lobby, TwoWhoWantTheSameArePairedAndTheRoomSeesItAll) {
  const auto lobby = api_.WatchLobby();
  EXPECT_EQ(lobby->Read()->seek_count(), 0);
  const std::string terms =
      "variant: VARIANT_ULTIMATE rated: true time_control {initial {seconds: 1800}}";
  const v1::Seek first = Seek(ann_, terms + " request_id: 'one'");
  EXPECT_EQ(lobby->Read()->seeks(0).player().name(), "Annika Quist");
  const v1::Seek second = AwaitClosing(bob_, Seek(bob_, terms));
  EXPECT_EQ(second.state(), v1::SEEK_STATE_PAIRED);

  const v1::Seek repeated = Seek(ann_, terms + " request_id: 'one'");
  EXPECT_EQ(repeated.id(), first.id());
  EXPECT_EQ(repeated.game_id(), second.game_id());
  EXPECT_EQ(Cancel(ann_, first)->seek().game_id(), second.game_id());
  EXPECT_EQ(api_.Ask<v1::CreateSeekResponse>(By(ann_.token) + "request_id: 'one'").outcome,
            "INVALID_ARGUMENT/REQUEST_ID_REUSED");

  const v1::Game game = api_.Get(second.game_id())->game();
  EXPECT_TRUE(game.rated() && game.allow().claim() && game.on_first_move() &&
              !game.allow().takeback());
  api_.Move(game.id(), (game.x().player_id() == ann_.id ? ann_ : bob_).token, 55);
  EXPECT_TRUE(ReadUntil(*lobby, [](const v1::WatchLobbyResponse& room) {
    return room.seeks().empty() && room.game_count() == 1 && room.games(0).record() == "55";
  }));
  EXPECT_EQ(api_.List(Named(ann_.id))->games(0).id(), game.id());
  api_.Resign(game.id(), ann_.token);
  EXPECT_TRUE(ReadUntil(*lobby, [](const auto& room) { return room.game_count() == 0; }));
}

TEST_P(Lobby, OtherSettingsRoomsAndKindsOfPlayerAreNotPaired) {
  const Someone engine = NewPlayer(api_, "Deep Nought", /*engine=*/true);
  const v1::Seek own = Seek(ann_);
  Seek(ann_);
  const v1::Seek of_engine = Seek(engine);
  for (const char* rest : {"rated: true", "variant: VARIANT_ULTIMATE", "room: 'Class 4'",
                           "time_control {per_move {seconds: 86400}}"}) {
    Seek(bob_, rest);
  }
  // Once a later seek has been paired, the earlier ones have had their chance.
  const v1::Seek in_room = AwaitClosing(cy_, Seek(cy_, "room: ' class 4'"));
  EXPECT_EQ(Look().seek_count(), 6);
  EXPECT_EQ(Look().game_count(), 0);
  EXPECT_EQ(Look("room: 'CLASS 4'").games(0).id(), in_room.game_id());
  EXPECT_THAT(api_.List(Named(cy_.id))->games(), ::testing::IsEmpty());
  EXPECT_EQ(api_.WatchLobby("room: ' '")->Finish(), "INVALID_ARGUMENT/INVALID_FIELD");

  EXPECT_EQ(Accept(cy_, of_engine).outcome, "OK");
  EXPECT_EQ(Accept(ann_, own).outcome, "FAILED_PRECONDITION/NOT_ALLOWED");
  EXPECT_EQ(Cancel(bob_, own).outcome, kBadToken);
  EXPECT_EQ(Cancel(ann_, own)->seek().state(), v1::SEEK_STATE_CANCELLED);
  EXPECT_EQ(Accept(bob_, own).outcome, "FAILED_PRECONDITION/SEEK_CLOSED");
}

TEST_P(Lobby, OnlyTheTwoSeeAChallengeOrItsGame) {
  const std::string to_bob = "room: 'secret' opponent_id: '" + bob_.id + "'";
  const v1::Seek declined = Seek(ann_, to_bob);
  EXPECT_EQ(api_.WatchPlayer(bob_.token)->Read()->seeks(0).player().id(), ann_.id);
  EXPECT_EQ(declined.room(), "");
  EXPECT_EQ(Look().seek_count() + Look("room: 'secret'").seek_count(), 0);
  EXPECT_THAT((Words{Accept(cy_, declined).outcome, Cancel(cy_, declined).outcome}),
              ::testing::Each("NOT_FOUND/SEEK_NOT_FOUND"));
  Cancel(bob_, declined);
  EXPECT_EQ(AwaitClosing(ann_, declined).state(), v1::SEEK_STATE_DECLINED);

  const v1::Seek accepted = Seek(ann_, to_bob);
  const std::string game = Accept(bob_, accepted)->game().id();
  EXPECT_EQ(Accept(bob_, accepted)->game().id(), game);
  EXPECT_EQ(Look().game_count() + api_.List(Named(ann_.id))->games_size(), 0);
  EXPECT_EQ(api_.Export("tournament_id: '" + accepted.id() + "'")->Read(), std::nullopt);
  EXPECT_EQ(
      api_.Ask<v1::CreateSeekResponse>(By(ann_.token) + "opponent_id: '" + kNoGame + "'").outcome,
      "NOT_FOUND/PLAYER_NOT_FOUND");
}

TEST_P(Lobby, ARaceToAcceptOrCancelHasOneOutcome) {
  std::set<v1::SeekState> outcomes;
  for (int turn = 0; turn < 500 && outcomes.size() < 2; ++turn) {
    const v1::Seek seek = Seek(ann_);
    const Words games = Race(3, [&](int racer) {
      if (racer == turn % 3) return Cancel(ann_, seek)->seek().game_id();
      return Accept(racer == (turn + 1) % 3 ? bob_ : cy_, seek)->game().id();
    });
    const v1::Seek after = Cancel(ann_, seek)->seek();
    outcomes.insert(after.state());
    EXPECT_EQ(games[turn % 3], after.game_id());
    EXPECT_EQ(games[(turn + 1) % 3] + games[(turn + 2) % 3], after.game_id());
  }
  EXPECT_THAT(outcomes, ElementsAre(v1::SEEK_STATE_PAIRED, v1::SEEK_STATE_CANCELLED));
}

TEST_P(Lobby, NobodyIsPutInTwoQuickGamesButAnEngineThatAccepts) {
  const v1::Seek one = Seek(ann_, kBlitz);
  const v1::Seek other = Seek(ann_, kBlitz + "rated: true");
  const Words outcomes =
      Race(2, [&](int i) { return Accept(i == 0 ? bob_ : cy_, i == 0 ? one : other).outcome; });
  ASSERT_EQ(std::ranges::count(outcomes, "OK"), 1);
  EXPECT_EQ(AwaitClosing(ann_, outcomes[0] == "OK" ? other : one).state(), v1::SEEK_STATE_LAPSED);

  // A seek that is made during a game waits for its end.
  const Someone dee = NewPlayer(api_, "Dee");
  const v1::Seek waiting = Seek(dee, kBlitz);
  EXPECT_EQ(Accept(ann_, waiting).outcome, "FAILED_PRECONDITION/ALREADY_PLAYING");
  Seek(ann_, kBlitz);
  const auto games = api_.List(By(ann_.token))->games();
  ASSERT_EQ(games.size(), 1);
  api_.Resign(games[0].id(), ann_.token);
  EXPECT_EQ(AwaitClosing(dee, waiting).state(), v1::SEEK_STATE_PAIRED);

  const Someone engine = NewPlayer(api_, "Deep Nought", /*engine=*/true);
  for (const Someone* person : {&bob_, &cy_})
    EXPECT_EQ(Accept(engine, Seek(*person, kBlitz)).outcome, "OK");
}

TEST_P(Lobby, APlayerHasTenSeeksAndTheyGoWithTheirName) {
  for (int i = 0; i < 10; ++i) Seek(ann_);
  EXPECT_EQ(api_.Ask<v1::CreateSeekResponse>(By(ann_.token)).outcome,
            "FAILED_PRECONDITION/TOO_MANY_SEEKS");
  const auto lobby = api_.WatchLobby();
  EXPECT_EQ(lobby->Read()->seek_count(), 10);
  api_.Ask<v1::UpdatePlayerResponse>(By(ann_.token) + "name: 'Ann'");
  EXPECT_EQ(lobby->Read()->seeks(0).player().name(), "Ann");
  api_.Ask<v1::DeletePlayerResponse>(By(ann_.token));
  EXPECT_EQ(lobby->Read()->seek_count(), 0);
}

RUN_ON_EACH_STORE(Lobby);

class ImpatientLobby : public Lobby {
 protected:
  ImpatientLobby() : Lobby(/*claim_after=*/"2s") {}
};

TEST_P(ImpatientLobby, AQuickSeekLapsesOnlyOnceItsPlayerHasGone) {
  const auto present = api_.WatchPlayer(ann_.token);
  ASSERT_TRUE(present->Read());
  Seek(ann_, kBlitz);
  Seek(cy_);
  Seek(bob_, kBlitz + "rated: true");
  const auto lobby = api_.WatchLobby();
  const auto two =
      ReadUntil(*lobby, [](const auto& room) { return room.seek_count() == 2; }).value();
  EXPECT_EQ(two.seeks(0).player().id() + two.seeks(1).player().id(), cy_.id + ann_.id);
  present->Cancel();
  EXPECT_EQ(ReadUntil(*lobby, [](const auto& room) { return room.seek_count() == 1; })
                ->seeks(0)
                .player()
                .id(),
            cy_.id);
}

RUN_ON_EACH_STORE(ImpatientLobby);

}  // namespace
}  // namespace tictactoe::testing
