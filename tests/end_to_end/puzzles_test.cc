// Every puzzle through the API, the day's puzzle, and one in a terminal.
#include "tests/support/puzzles.h"

#include "tests/support/people.h"
#include "tictactoe/engine/search.h"

namespace tictactoe::testing {
namespace {

using AllPuzzles = ServerTest;

// Any that keeps the win, which is seldom the quickest.
Move AWinningMove(Searcher& searcher, const Position& position) {
  for (uint64_t nodes = 500;; nodes *= 4) {
    const Analysis analysis = searcher.Search(position, {.nodes = nodes});
    if (analysis.proof != Proof::kNone) return analysis.best_move();
  }
}

TEST_F(AllPuzzles, AreSolvedByTheirSolutions) {
  Searcher searcher(1 << 20);
  for (const ShippedPuzzle& puzzle : ShippedPuzzles()) {
    std::string moves = puzzle.solution;
    Position position = puzzle.position.After(ReadMove(moves, Variant::kUltimate).value());
    while (true) {
      const auto answer =
          api_.Ask<v1::TryPuzzleResponse>("puzzle_id: '" + puzzle.id + "' moves: '" + moves + "'");
      ASSERT_EQ(answer->verdict(),
                position.over() ? v1::PUZZLE_VERDICT_SOLVED : v1::PUZZLE_VERDICT_CONTINUE)
          << puzzle.id << ": " << moves << answer.message;
      if (position.over()) break;
      const Move reply = MoveAt(answer->reply().board(), answer->reply().cell());
      position.Play(reply);
      if (position.over()) FAIL() << puzzle.id << " is ended by the defender: " << moves;
      const Move move = AWinningMove(searcher, position);
      position.Play(move);
      moves += " " + WriteMove(reply) + " " + WriteMove(move);
    }
    ASSERT_EQ(position.outcome(), WonBy(puzzle.position.turn()));
  }
}

TEST_F(AllPuzzles, GiveEveryServerOneForTheDay) {
  REQUIRE_TOOL("faketime");
  const auto daily = [](const Server& server) {
    return Api(server.address()).Ask<v1::GetPuzzleResponse>("daily: true")->puzzle().id();
  };
  const Server other;
  // Midnight may fall between two calls.
  EXPECT_TRUE(Eventually([&] { return daily(server_) == daily(other); }));
  PassAYear(server_);
  EXPECT_NE(daily(server_), daily(other));
}

TEST_F(AllPuzzles, OneIsFailedAndThenSolvedInATerminal) {
  const ShippedPuzzle puzzle = PuzzleOfLength(1);
  const Ran ran =
      Execute({Binary("tictactoe"), "--server=" + server_.address(), "puzzle", puzzle.id},
              "help\n" + WrongMoveIn(puzzle) + "\n" + puzzle.solution + "\n",
              {"XDG_STATE_HOME=" + folder_.path()});
  EXPECT_EQ(ran.code, 0);
  EXPECT_THAT(ran.output, ::testing::ContainsRegex(
                              "to move and win in 1.*is not a move.*That (loses|only draws)"
                              ".*Your rating at puzzles is .*Try again.*Solved"));
}

}  // namespace
}  // namespace tictactoe::testing
