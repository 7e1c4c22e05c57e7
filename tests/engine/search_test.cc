#include <span>
#include <sstream>

#include "engine/program/ugi.h"
#include "engine/src/network/evaluator.h"
#include "engine/src/network/pattern_network.h"
#include "engine/training/weights.h"
#include "gmock/gmock.h"
#include "tests/engine/oracle.h"
#include "tests/support/records.h"
#include "tictactoe/engine/levels.h"

namespace tictactoe::testing {
namespace {

// Plain minimax: positive is a win for the side to move, and the quicker the greater.
int Exhaust(const Position& position) {
  if (position.outcome() == Outcome::kDrawn) return 0;
  if (position.over())
    return (position.outcome() == WonBy(position.turn()) ? 1 : -1) *
           (100 - position.moves_played());
  int best = -100;
  for (const Move move : position.LegalMoves())
    best = std::max(best, -Exhaust(position.After(move)));
  return best;
}

Proof ProofOf(int value) {
  return value > 0 ? Proof::kWin : value < 0 ? Proof::kLoss : Proof::kDraw;
}

// Plays level 10 as `bot` against every line, and returns the number of games.
int ExpectNoLoss(Searcher& searcher, const Position& position, Mark bot, uint64_t seed) {
  EXPECT_NE(position.outcome(), WonBy(Opponent(bot)));
  if (position.over()) return 1;
  if (position.turn() == bot)
    return ExpectNoLoss(
        searcher, position.After(ChooseMove(searcher, position, 10, {.seed = seed})), bot, seed);
  int games = 0;
  for (const Move move : position.LegalMoves())
    games += ExpectNoLoss(searcher, position.After(move), bot, seed);
  return games;
}

TEST(Search, LevelTenNeverLosesClassic) {
  Searcher searcher(1 << 20);
  for (uint64_t seed = 0; seed < 10; ++seed) {
    for (const Mark bot : kMarks)
      EXPECT_GT(ExpectNoLoss(searcher, Position(kClassic), bot, seed), 50);
  }
}

TEST(Search, EndgamesAreProvedAndPlayedAsExhaustiveSearchWould) {
  Searcher searcher(1 << 20);  // Never cleared: what it remembers of other games must do no harm.
  for (uint64_t seed = 0; seed < 450; ++seed) {
    const Rules rules = std::array{kClassic, kUltimate, kMostBoards}[seed % 3];
    const int cells = rules == kClassic ? 7 : 10;
    const Position position =
        FindRecord(
            rules, [&](const Position& p) { return !p.over() && p.free_cells() <= cells; }, seed)
            .position;
    const int value = Exhaust(position);
    // A search that is cut short may prove nothing, but never something false.
    for (const uint64_t nodes : {10, 60, 300}) {
      const Analysis hasty =
          searcher.Search(position, {.nodes = nodes, .seed = seed, .noise = 200});
      if (hasty.proof == Proof::kNone) continue;
      ASSERT_EQ(hasty.proof, ProofOf(value)) << seed;
      ASSERT_EQ(ProofOf(-Exhaust(position.After(hasty.best_move()))), hasty.proof) << seed;
    }
    const Analysis analysis = searcher.Search(position, {.seed = seed});
    ASSERT_EQ(analysis.proof, ProofOf(value)) << seed;
    ASSERT_EQ(-Exhaust(position.After(analysis.best_move())), value)
        << "not the quickest win or slowest loss: " << seed;
  }
}

TEST_F(OracleTest, EverySolvedPositionGetsItsProofAndAnOptimalMove) {
  Searcher searcher;
  for (const OracleEntry& entry : Read("solved.jsonl")) {
    const Position position = ReadRecord(WriteRecord(entry.Moves("moves")), kUltimate).position;
    searcher.Forget();
    const Analysis analysis =
        searcher.Search(position, {.nodes = 300'000});  // Under 100 ms' worth.
    EXPECT_EQ((std::array{"none", "win", "draw", "loss"}[static_cast<int>(analysis.proof)]),
              entry.Text("value"));
    EXPECT_THAT(entry.Moves("optimal_moves"), ::testing::Contains(analysis.best_move()));
  }
}

TEST(Search, ASeedAndANodeBudgetFixTheAnswer) {
  const Position position = ReadRecord("55 51 15", kMostBoards).position;
  Searcher used(1 << 20);
  used.Search(Position(kUltimate), {.nodes = 5000});
  used.Forget();
  const Analysis first = Searcher(1 << 20).Search(position, {.nodes = 20'000, .seed = 3});
  const Analysis second = used.Search(position, {.nodes = 20'000, .seed = 3});
  EXPECT_EQ(first.line, second.line);
  EXPECT_EQ(first.score, second.score);
  EXPECT_EQ(first.nodes, second.nodes);
  EXPECT_NEAR(static_cast<double>(first.nodes), 20'000, 200);
  EXPECT_EQ(ReadRecord("55 51 15 " + WriteRecord(first.line), kMostBoards).error, "");
}

TEST(Search, ACancelledOrTimelessSearchStillGivesALegalMove) {
  const std::stop_source cancelled;
  cancelled.request_stop();
  for (const SearchLimits& limits : {SearchLimits{.stop = cancelled.get_token()},
                                     SearchLimits{.time = std::chrono::seconds(-1)}}) {
    const Analysis analysis = Searcher(0).Search(Position(kUltimate), limits);
    EXPECT_FALSE(Position(kUltimate).Check(analysis.best_move()));
    EXPECT_LT(analysis.nodes, 1000);
  }
}

// Each move of whole games, scored along with the others in its board and then by itself.
void ExpectSameScores(Evaluator together, Evaluator alone) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Rules rules = seed % 2 == 0 ? kUltimate : kMostBoards;
    const Aim aim = kAims[seed % kAims.size()];
    Position position(rules);
    for (const Move played : FindRecord(rules, &Position::over, seed).moves) {
      const int board = played.board;
      Squares cells = 0;
      for (const int cell : Each(position.free(board))) {
        if (!position.After(MoveAt(board, cell)).over()) cells |= Square(cell);
      }
      CellScores scores = {};
      together.ScoreMoves(position, aim, board, cells, scores);
      for (const int cell : Each(cells)) {
        ASSERT_EQ(scores[cell], -alone.Score(position.After(MoveAt(board, cell)), Opposing(aim)))
            << WritePosition(position) << ", cell " << cell;
      }
      position.Play(played);
    }
  }
}

TEST(Evaluators, ScoreAMoveAsThePositionAfterItWhateverTheyRemember) {
  const PatternNetwork& patterns = PatternNetwork::Trained();
  ExpectSameScores({patterns, 1 << 20}, {patterns, 0});
  ExpectSameScores({patterns, 0}, {patterns, 1 << 20});
}

TEST(Training, GoesOnFromANetworkWithoutChangingItsScores) {
  const auto weights = std::make_unique<training::Weights>();
  const auto copy = std::make_unique<PatternNetwork>();
  weights->Import(PatternNetwork::Trained());
  weights->Export(*copy);
  Evaluator before(PatternNetwork::Trained(), 0);
  Evaluator after(*copy, 0);
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Rules rules = seed % 2 == 0 ? kUltimate : kMostBoards;
    const Aim aim = kAims[seed % kAims.size()];
    Position position(rules);
    for (const Move move : FindRecord(rules, &Position::over, seed).moves) {
      // A head's weights are rounded to eight bits again.
      ASSERT_NEAR(after.Score(position, aim), before.Score(position, aim), kScoreScale / 16.0)
          << WritePosition(position);
      position.Play(move);
    }
  }
}

TEST(Evaluators, GiveTheSameScoresWithEachKindOfProcessor) {
  const std::vector<HeadKernel> kernels = HeadKernels();
  if (kernels.size() == 1) GTEST_SKIP() << "this processor runs only the portable kernel";
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    // Wide enough that many units are clipped at either end.
    std::array<PatternRow, 3> rows;
    for (PatternRow& row : rows) {
      for (int16_t& unit : row) unit = static_cast<int16_t>(random.Below(4801) - 2000);
    }
    const auto& heads = PatternNetwork::Trained().heads[trial % kAims.size()];
    const PatternHead& head = heads[trial % heads.size()];
    const int portable = kernels.front()(head, rows[0], rows[1], rows[2]);
    for (const HeadKernel kernel : std::span(kernels).subspan(1)) {
      ASSERT_EQ(kernel(head, rows[0], rows[1], rows[2]), portable);
    }
  }
}

TEST(Levels, EachLowLevelOutscoresTheOneBelow) {
  constexpr int kGames = 100;
  Searcher searcher(0);
  for (int level = 2; level <= 7; ++level) {
    int lead = 0;
    for (uint64_t game = 0; game < kGames; ++game) {
      const Mark stronger = kMarks[game % 2];
      Position position(kUltimate);
      while (!position.over())
        position.Play(ChooseMove(searcher, position,
                                 position.turn() == stronger ? level : level - 1, {.seed = game}));
      lead += position.outcome() == WonBy(stronger)   ? 1
              : position.outcome() == Outcome::kDrawn ? 0
                                                      : -1;
    }
    EXPECT_GT(lead, kGames / 5) << level;
  }
}

TEST(Levels, OneLosesToABeginnerWhoOnlyCompletesLines) {
  Searcher searcher(0);
  for (const Rules rules : {kClassic, kUltimate}) {
    OutcomeCounts counts{};
    for (uint64_t game = 0; game < 200; ++game) {
      Random random(Scramble(game));
      Position position(rules);
      while (!position.over()) {
        Move move = RandomMove(position, random);
        for (const Move other : position.LegalMoves()) {
          if (Completions(position.marks(Mark::kO, other.board)) & Square(other.cell)) move = other;
        }
        position.Play(
            position.turn() == Mark::kO ? move : ChooseMove(searcher, position, 1, {.seed = game}));
      }
      ++counts[position.outcome()];
    }
    EXPECT_GT(counts[Outcome::kOWon], counts[Outcome::kXWon]) << "even though the bot moves first";
  }
}

TEST(Levels, ThinkingNeverSpendsTheWholeClock) {
  std::chrono::microseconds left = std::chrono::seconds(10);
  for (int move = 0; move < 41; ++move) left -= ThinkingTime(Position(kUltimate), left, {});
  EXPECT_GT(left, std::chrono::seconds(1));
  EXPECT_LT(ThinkingTime(Position(kUltimate), left, std::chrono::hours(1)), left);
}

std::string Ugi(const std::string& input) {
  std::istringstream in(input);
  std::ostringstream out;
  SpeakUgi(in, out);
  return out.str();
}

TEST(UgiProtocol, AnswersAHandshakeAndASearch) {
  EXPECT_THAT(
      Ugi("ugi\r\nisready\r\nuginewgame\r\nposition startpos moves a1\r\ngo nodes 500\r\n"),
      ::testing::MatchesRegex("id name .*ugiok\nreadyok\ninfo depth .*\nbestmove [a-c][1-3]\n"));
}

TEST(UgiProtocol, StopAndTheEndOfInputEndAnEndlessSearch) {
  for (const char* input :
       {"go infinite\nstop\n", "go\n", "go\nquit\n", "go p1time 50 p2time 50 p1inc 0 p2inc 0\n"}) {
    EXPECT_THAT(Ugi(input), ::testing::HasSubstr("bestmove ")) << input;
  }
}

TEST(UgiProtocol, QueriesFollowThePositionAndTheTiebreak) {
  const auto by_boards = [](const Position& p) {
    return p.outcome() == Outcome::kOWon && p.WinningLine() == 0;
  };
  std::string position = "position startpos moves";
  for (const Move move : FindRecord(kMostBoards, by_boards).moves)
    position += " " + WriteUgiMove(move);
  EXPECT_EQ(Ugi("query p1turn\nquery gameover\nquery result\n"),
            "response true\nresponse false\nresponse none\n");
  EXPECT_EQ(Ugi(position + "\nquery gameover\nquery result\n"), "response true\nresponse draw\n");
  EXPECT_EQ(Ugi("setoption name Tiebreak value most_boards\n" + position + "\nquery result\n"),
            "response p2win\n");
}

TEST(UgiProtocol, TakesAFenAnyLetterCaseAndTheClocksOfChess) {
  EXPECT_THAT(
      Ugi("setoption name hash value 1\nposition fen 9/9/9/9/4x4/9/9/9/9 O 0 e5 moves D6\n"
          "setoption name Tiebreak value most_boards\ngo wtime 50 btime 50\nisready\nuginewgame\n"),
      ::testing::MatchesRegex(
          "(readyok\n)?info depth [^\n]*\n(readyok\n)?bestmove [a-c][7-9]\n.*"));
}

TEST(UgiProtocol, GivesNoMoveForTheBoardBeforeARefusedPosition) {
  EXPECT_THAT(Ugi("position fen 9/9\ngo nodes 1\n"), ::testing::EndsWith("bestmove 0000\n"));
}

TEST(UgiProtocol, AMalformedLineIsReportedAndChangesNothing) {
  for (const std::string line :
       {"frobnicate", "position", "position fen 9/9", "position startpos moves a1 a1",
        "position startpos moves z0", "go movetime", "go nodes 99999999999999999999", "setoption",
        "setoption name Hash value -1", "query", "\xFF\xFE"}) {
    EXPECT_THAT(Ugi("position startpos moves e5\n" + line + "\nquery p1turn\n"),
                ::testing::MatchesRegex("info string [^\n]*\nresponse false\n"))
        << line;
  }
}

}  // namespace
}  // namespace tictactoe::testing
