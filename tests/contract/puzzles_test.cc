// Puzzles, and the ratings that tries at them give.
#include "tests/support/puzzles.h"

#include "tests/support/people.h"

namespace tictactoe::testing {
namespace {

class Puzzles : public OnEachStore {
 protected:
  Reply<v1::GetPuzzleResponse> Get(const std::string& request) const {
    return api_.Ask<v1::GetPuzzleResponse>(request);
  }
  Reply<v1::TryPuzzleResponse> Try(const ShippedPuzzle& puzzle, const std::string& moves,
                                   const std::string& rest = "") const {
    return api_.Ask<v1::TryPuzzleResponse>(Of(puzzle) + "moves: '" + moves + "' " + rest);
  }
  static std::string Of(const ShippedPuzzle& puzzle) { return "puzzle_id: '" + puzzle.id + "' "; }

  const ShippedPuzzle easy_ = PuzzleOfLength(1);
  const ShippedPuzzle longer_ = PuzzleOfLength(3);
};

TEST_P(Puzzles, AWrongMoveIsPlayedOutToTheEnd) {
  const std::string wrong = WrongMoveIn(longer_);
  const auto answer = Try(longer_, wrong);
  EXPECT_EQ(answer->verdict(), v1::PUZZLE_VERDICT_WRONG);
  const std::string record = Get(Of(longer_))->puzzle().record() + " " + wrong + " ";
  const Position end = ReadRecord(record + answer->refutation(), kUltimate).position;
  const Outcome lost = WonBy(Opponent(longer_.position.turn()));
  EXPECT_EQ(end.outcome(), answer->outcome() == v1::OUTCOME_LOSS ? lost : Outcome::kDrawn);
  EXPECT_EQ(Try(longer_, wrong)->refutation(), answer->refutation());
}

TEST_P(Puzzles, OnlyAPlayersFirstTryIsRated) {
  const auto failed = Try(easy_, WrongMoveIn(easy_), By(ann_.token));
  EXPECT_LT(failed->rating_change(), 0);
  EXPECT_NEAR(failed->player_rating(), 1500 + failed->rating_change(), 1e-6);
  const double harder = Get(Of(easy_))->puzzle().rating();
  EXPECT_GT(harder, easy_.rating);

  const auto later = Try(easy_, easy_.solution, By(ann_.token));
  EXPECT_EQ(later->verdict(), v1::PUZZLE_VERDICT_SOLVED);
  EXPECT_EQ(later->player_rating(), failed->player_rating());
  Try(easy_, easy_.solution);
  Try(easy_, easy_.solution, By(NewPlayer(api_, "Deep", /*engine=*/true).token));
  EXPECT_EQ(Get(Of(easy_))->puzzle().rating(), harder);

  const auto copies =
      Race(4, [&](int) { return Try(easy_, easy_.solution, By(bob_.token))->rating_change(); });
  EXPECT_THAT(copies, ::testing::Each(copies[0]));
  EXPECT_GT(copies[0], 0);
  EXPECT_NEAR(Get(Of(easy_) + By(bob_.token))->player_rating(), 1500 + copies[0], 1e-6);
  EXPECT_LT(Get(Of(easy_))->puzzle().rating(), harder);

  EXPECT_EQ(Try(longer_, longer_.solution, By(bob_.token))->verdict(), v1::PUZZLE_VERDICT_CONTINUE);
  EXPECT_LT(Try(longer_, WrongMoveIn(longer_), By(bob_.token))->rating_change(), 0);
}

TEST_P(Puzzles, APlayerIsSetUntriedOnesNearTheirRating) {
  const std::vector<ShippedPuzzle> all = ShippedPuzzles();
  std::set<std::string> seen;
  for (int i = 0; i < 3; ++i) {
    const auto next = Get(By(ann_.token));
    EXPECT_NEAR(next->puzzle().rating(), next->player_rating(), 200);
    EXPECT_EQ(Get(By(ann_.token))->puzzle().id(), next->puzzle().id());
    EXPECT_TRUE(seen.insert(next->puzzle().id()).second);
    const ShippedPuzzle& puzzle = *std::ranges::find(all, next->puzzle().id(), &ShippedPuzzle::id);
    Try(puzzle, WrongMoveIn(puzzle), By(ann_.token));
  }
  EXPECT_LT(Get(By(ann_.token))->puzzle().rating(), 1300);
}

TEST_P(Puzzles, BadRequestsAreNamed) {
  EXPECT_EQ(Get("puzzle_id: 'nothing'").outcome, "NOT_FOUND/PUZZLE_NOT_FOUND");
  EXPECT_THAT(Get("").message, StartsWith("puzzle_id: "));
  EXPECT_THAT(Get(Of(easy_) + "daily: true").message, StartsWith("daily: "));
  EXPECT_EQ(Get(By("the token of nobody at all")).outcome, kBadToken);
  const auto right = Try(longer_, longer_.solution);
  const std::string answered =
      longer_.solution + " " + WriteMove(MoveAt(right->reply().board(), right->reply().cell()));
  for (const std::string& moves :
       Words{"", "five", answered, longer_.solution + " " + longer_.solution}) {
    EXPECT_THAT(Try(longer_, moves).message, StartsWith("moves: ")) << moves;
  }
}

RUN_ON_EACH_STORE(Puzzles);

}  // namespace
}  // namespace tictactoe::testing
