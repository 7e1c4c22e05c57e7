// Rated games, their history and the ladder.
#include "absl/strings/str_cat.h"
#include "tests/support/people.h"

namespace tictactoe::testing {
namespace {

class Ratings : public OnEachStore {
 protected:
  std::string Beat(const Someone& winner, const Someone& loser, const std::string& rest = "") {
    const std::string id = NewGameOf(api_, winner, loser, {}, "rated: true " + rest);
    EXPECT_EQ(api_.Resign(id, loser.token).outcome, "OK");
    return id;
  }

  Words Ladder(const std::string& request) const {
    Words names;
    for (std::string token;;) {
      const auto page = api_.Ask<v1::ListPlayersResponse>(
          absl::StrCat(request, " page_size: 2 page_token: '", token, "'"));
      for (const v1::Profile& profile : page->profiles()) names.push_back(profile.name());
      token = page->next_page_token();
      if (token.empty()) return names;
    }
  }
};

TEST_P(Ratings, AGameChangesBothOnceAndShowsThemAsItBegan) {
  const std::string first = Beat(ann_, bob_);
  EXPECT_EQ(api_.Resign(first, bob_.token).outcome, "OK");
  const v1::Rating ann = AwaitRating(api_, ann_, 1);
  EXPECT_NEAR(ann.value(), 1662.31, 0.01);
  EXPECT_NEAR(ann.deviation(), 290.32, 0.01);
  EXPECT_NEAR(AwaitRating(api_, bob_, 1).value(), 1337.69, 0.01);

  const v1::Game game = api_.Get(first)->game();
  EXPECT_TRUE(game.rated());
  EXPECT_EQ(game.x().rating().value(), 1500);
  EXPECT_EQ(api_.Get(Beat(bob_, ann_))->game().o().rating().value(), ann.value());
  AwaitRating(api_, ann_, 2);

  const auto own = api_.Ask<v1::GetRatingHistoryResponse>(By(ann_.token))->changes();
  ASSERT_EQ(own.size(), 2);
  EXPECT_EQ(own[0].game_id(), first);
  EXPECT_NEAR(own[0].change(), 162.31, 0.01);
  EXPECT_NEAR(own[1].value(), own[0].value() + own[1].change(), 1e-6);
  const auto others = api_.Ask<v1::GetRatingHistoryResponse>(Named(ann_.id))->changes();
  EXPECT_EQ(others.at(0).value(), own[0].value());
  EXPECT_EQ(others.at(0).game_id(), "");
}

TEST_P(Ratings, GamesThatEndTogetherAllCount) {
  Race(12, [&](int i) { return i % 2 == 0 ? Beat(ann_, bob_) : Beat(bob_, ann_); });
  const double value = AwaitRating(api_, ann_, 12).value();
  double sum = 1500;
  const auto history = api_.Ask<v1::GetRatingHistoryResponse>(By(ann_.token));
  for (const v1::RatingChange& change : history->changes()) sum += change.change();
  EXPECT_NEAR(sum, value, 1e-6);
}

TEST_P(Ratings, OnlyAFairGameBetweenPlayersCanBeRated) {
  const std::string both = "rated: true x {" + By(ann_.token) + "} o {" + By(bob_.token) + "} ";
  for (const std::string& request :
       Words{"rated: true", "rated: true x {bot_level: 1} o {bot_level: 2}", both + "opening: '5'",
             both + "allow {takeback: true}", both + "allow {adjudication: true}"}) {
    EXPECT_EQ(api_.Create(request).facts["field"], "rated") << request;
  }
  const auto open = api_.Create("rated: true x {" + By(ann_.token) + "} o {open: true}");
  const std::string& id = open->game().id();
  EXPECT_FALSE(open->game().x().has_rating());
  EXPECT_EQ(open->game().time_control().per_move().seconds(), 7 * 24 * 3600);
  EXPECT_EQ(api_.Join(id, open->o_invitation()).facts["field"], "player_token");
  EXPECT_EQ(api_.Join(id, open->o_invitation(), By(bob_.token))->game().o().rating().deviation(),
            350);
  const auto replay = api_.Watch(id, 1);
  EXPECT_FALSE(replay->Read()->game().x().has_rating());
  EXPECT_TRUE(replay->Read()->game().x().has_rating());
}

TEST_P(Ratings, NeitherAbortingNorDeletingUndoesAResult) {
  const std::string aborted = NewGameOf(api_, ann_, bob_, {}, "rated: true allow {abort: true}");
  EXPECT_EQ(api_.Do("AbortGame", aborted, As(ann_.token)).outcome, "OK");
  const std::string lost = NewGameOf(api_, ann_, bob_, {}, "rated: true " + kOwner);
  EXPECT_EQ(api_.Delete(lost, "the-first-owners-token").outcome,
            "FAILED_PRECONDITION/GAME_NOT_OVER");
  api_.Resign(lost, ann_.token);
  EXPECT_EQ(api_.Delete(lost, "the-first-owners-token").outcome, "OK");
  EXPECT_LT(AwaitRating(api_, ann_, 1).value(), 1500);
}

TEST_P(Ratings, ABotHasItsLevelsRatingAndARematchThePresentOnes) {
  const auto levels = api_.Ask<v1::ListLevelsResponse>("")->levels();
  ASSERT_EQ(levels.size(), 10);
  EXPECT_TRUE(std::ranges::is_sorted(levels, {}, &v1::ListLevelsResponse::Level::rating));
  const v1::Game game =
      api_.Create("rated: true allow {rematch: true} o {bot_level: 2} x {" + By(ann_.token) + "}")
          ->game();
  EXPECT_EQ(game.o().rating().value(), levels[1].rating());
  api_.Resign(game.id(), ann_.token);
  const double value = AwaitRating(api_, ann_, 1).value();
  EXPECT_EQ(api_.Do("CreateRematch", game.id(), As(ann_.token))->game().o().rating().value(),
            value);
}

TEST_P(Ratings, PeopleEnginesAndVariantsHaveLaddersOfTheirOwn) {
  const Someone cy = NewPlayer(api_, "Cy");
  const Someone engine = NewPlayer(api_, "Deep Nought", /*engine=*/true);
  NewPlayer(api_, "Unrated");
  Beat(cy, bob_);
  Beat(ann_, engine);
  AwaitRating(api_, cy, 1);
  AwaitRating(api_, ann_, 1);
  Beat(ann_, cy);
  Beat(bob_, cy, "variant: VARIANT_ULTIMATE");
  EXPECT_TRUE(Eventually([&] {
    return Ladder("variant: VARIANT_ULTIMATE") == Words{"Bob", "Cy"};
  }));
  AwaitRating(api_, cy, 2);
  EXPECT_THAT(Ladder("variant: VARIANT_CLASSIC"), ElementsAre("Annika Quist", "Cy", "Bob"));
  EXPECT_THAT(Ladder("engines: true"), ElementsAre("Deep Nought"));
  EXPECT_EQ(api_.Ask<v1::ListPlayersResponse>("page_token: 'x'").facts["field"], "page_token");

  EXPECT_EQ(api_.Ask<v1::ResetRatingResponse>(Named(cy.id)).outcome, "PERMISSION_DENIED/NOT_ADMIN");
  EXPECT_EQ(admin_.Ask<v1::ResetRatingResponse>(Named(cy.id) + "variant: VARIANT_CLASSIC").outcome,
            "OK");
  EXPECT_THAT(Ladder(""), ElementsAre("Annika Quist", "Bob"));
  EXPECT_THAT(Ladder("variant: VARIANT_ULTIMATE"), ElementsAre("Bob", "Cy"));
  EXPECT_TRUE(server_.process().ReadUntil("ResetRating"));
}

TEST_P(Ratings, AnErasedPlayerLosesTheirGameAndLeavesTheLadder) {
  NewGameOf(api_, ann_, bob_, {1, 2}, "rated: true");
  api_.Ask<v1::DeletePlayerResponse>(By(ann_.token));
  EXPECT_GT(AwaitRating(api_, bob_, 1).value(), 1500);
  EXPECT_THAT(Ladder(""), ElementsAre("Bob"));
}

RUN_ON_EACH_STORE(Ratings);

}  // namespace
}  // namespace tictactoe::testing
