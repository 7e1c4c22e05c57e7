#include "absl/strings/escaping.h"
#include "tests/service/games.h"

namespace tictactoe::service {
namespace {

using absl::Microseconds;
using absl::Seconds;

// "EVENT" if there is a new version, then the reason or "OK".
std::string Ruling(const Game& game, const Command& command, absl::Time now = kStart) {
  const Decision decision = Decide(game, command, now);
  return std::string(decision.next ? "EVENT " : "") +
         (decision.answer.ok() ? "OK" : ReasonName(decision.answer));
}

Settings WithOpening(Rules rules, const std::string& record) {
  return {.rules = rules, .opening = ReadRecord(record, rules).moves};
}

TEST(Decide, AMoveIsCheckedInTheOrderOfTheContract) {
  const Game game =
      NewGame(WithOpening(testing::kUltimate, std::string(testing::kBoardOneJustWon) + " 52"));
  // Each command also has every fault that is checked after its own.
  EXPECT_EQ(Ruling(game, MakeMove{Secret(9), 0, 0, 99}), "BAD_TOKEN");
  EXPECT_EQ(Ruling(game, MakeMove{kOSecret, 0, 1, 99}), "MOVE_OUT_OF_RANGE");
  EXPECT_EQ(Ruling(Then(game, Resign{kXSecret}), MakeMove{kOSecret, 1, 1, 99}), "GAME_OVER");
  EXPECT_EQ(Ruling(game, MakeMove{kOSecret, 1, 1, 99}), "STALE_MOVE_NUMBER");
  EXPECT_EQ(Ruling(game, MakeMove{kOSecret, 1, 1, 7}), "NOT_YOUR_TURN");
  EXPECT_EQ(Ruling(game, MakeMove{kXSecret, 1, 1, 7}), "BOARD_CLOSED");
  EXPECT_EQ(Ruling(game, MakeMove{kXSecret, 3, 1, 7}), "WRONG_BOARD");
  EXPECT_EQ(Ruling(game, MakeMove{kXSecret, 2, 1, 7}), "CELL_TAKEN");
  EXPECT_EQ(Ruling(game, MakeMove{kXSecret, 2, 2, 7}), "EVENT OK");
}

TEST(Decide, OnlyTheSameMoveByTheSameSeatAtTheSameNumberIsARepeat) {
  const Game game =
      Then(NewGame(WithOpening(testing::kClassic, "1 2")), MakeMove{kXSecret, 0, 5, 3});
  EXPECT_EQ(Ruling(game, MakeMove{kXSecret, 0, 5, 3}), "OK");
  EXPECT_EQ(Ruling(game, MakeMove{kOSecret, 0, 5, 3}), "STALE_MOVE_NUMBER");
  EXPECT_EQ(Ruling(game, MakeMove{kXSecret, 0, 6, 3}), "STALE_MOVE_NUMBER");
  EXPECT_EQ(Ruling(game, MakeMove{kXSecret, 0, 1, 1}), "STALE_MOVE_NUMBER");
  EXPECT_EQ(Ruling(game, MakeMove{kXSecret, 0, 5, 0}), "NOT_YOUR_TURN");
}

TEST(Decide, AResignationCanBeRepeatedOnlyByItsMaker) {
  const Game game = Then(NewGame(), Resign{kOSecret});
  EXPECT_EQ(game.winner(), Mark::kX);
  EXPECT_EQ(Ruling(game, Resign{kOSecret}), "OK");
  EXPECT_EQ(Ruling(game, Resign{kXSecret}), "GAME_OVER");
}

TEST(Decide, TheTiebreakIsNamedAsTheEnding) {
  const auto by_boards = [](const Position& p) {
    return p.outcome() == Outcome::kXWon && p.WinningLine() == 0;
  };
  std::vector<Move> moves = testing::FindRecord(testing::kMostBoards, by_boards).moves;
  const Move last = moves.back();
  moves.pop_back();
  for (const Rules rules : {testing::kMostBoards, testing::kUltimate}) {
    const Game game = Then(NewGame({.rules = rules, .opening = moves}),
                           MakeMove{kMarks[moves.size() % 2], last.board, last.cell});
    EXPECT_EQ(game.end_reason(),
              rules == testing::kMostBoards ? EndReason::kMostBoards : EndReason::kNoMoves);
    EXPECT_EQ(game.winner(),
              rules == testing::kMostBoards ? std::optional(Mark::kX) : std::nullopt);
  }
}

TEST(Decide, AnInvitationOnlyJoinsAndSeatsOnePlayer) {
  const Game waiting = NewGame({.seats = {Seat{"Ann"}, Seat{"Guest", true}}});
  const Join join = {kOSecret, {"", Secret(7)}, {}};
  EXPECT_EQ(Ruling(waiting, MakeMove{kXSecret, 0, 5}), "GAME_NOT_STARTED");
  EXPECT_EQ(Ruling(waiting, Resign{kXSecret}), "GAME_NOT_STARTED");
  EXPECT_EQ(Ruling(waiting, Join{kXSecret, {"", Secret(7)}, {}}), "BAD_TOKEN");
  EXPECT_EQ(Ruling(waiting, Join{kOSecret, {"", kXSecret}, {}}), "INVALID_FIELD");
  EXPECT_EQ(Ruling(waiting, Join{kOSecret, {"", kOSecret}, {}}), "INVALID_FIELD");
  EXPECT_EQ(Ruling(waiting, Join{kOSecret, {"", Secret(7)}, kOwnerKey}), "INVALID_FIELD");

  const Game game = Then(waiting, join);
  EXPECT_EQ(game.name(Mark::kO), "Guest");
  EXPECT_EQ(game.At(1).state(), GameState::kWaiting);
  EXPECT_EQ(Ruling(game, join), "OK");
  EXPECT_EQ(Ruling(game, Join{kOSecret, {"", Secret(8)}, {}}), "SEAT_TAKEN");
  EXPECT_EQ(Ruling(game, Resign{kOSecret}), "BAD_TOKEN");
  EXPECT_EQ(Ruling(game, Resign{Secret(7)}), "EVENT OK");
}

TEST(Clock, AMoveIsInTimeOnlyBeforeTheDeadline) {
  const Game game = NewGame({.time_control = {.initial = Seconds(10)}});
  const absl::Time deadline = kStart + Seconds(10);
  for (const Command& command : {Command(MakeMove{kXSecret, 0, 5, 1}), Command(Resign{kOSecret})}) {
    EXPECT_EQ(Ruling(game, command, deadline - Microseconds(1)), "EVENT OK");
    EXPECT_EQ(Ruling(game, command, deadline), "EVENT GAME_OVER");
    const Game late = Then(game, command, deadline + Seconds(5));
    EXPECT_EQ(late.end_reason(), EndReason::kTimeout);
    EXPECT_EQ(late.winner(), Mark::kO);
    EXPECT_EQ(late.update_time(), deadline);
    EXPECT_EQ(late.clocks().bank(Mark::kX), absl::ZeroDuration());
  }
  EXPECT_EQ(Ruling(game, CheckClock{}, deadline - Microseconds(1)), "OK");
  EXPECT_EQ(Ruling(game, CheckClock{}, deadline), "EVENT OK");
}

TEST(Clock, ARepeatOfAMoveMadeInTimeIsOkHoweverLate) {
  const MakeMove move = {kXSecret, 0, 5, 1};
  const Game game =
      Then(NewGame({.time_control = {.per_move = Seconds(10)}}), move, kStart + Seconds(9));
  EXPECT_EQ(Ruling(game, move, kStart + Seconds(100)), "OK");
  EXPECT_EQ(Ruling(Then(game, CheckClock{}, kStart + Seconds(100)), move, kStart + Seconds(101)),
            "OK");
}

TEST(Clock, ABankGainsItsIncrementAndTheSoonerLimitApplies) {
  Game game = NewGame({.time_control = {Seconds(10), Seconds(1), Seconds(8)}});
  EXPECT_EQ(game.turn_deadline(), kStart + Seconds(8));
  game = Then(game, MakeMove{kXSecret, 0, 5}, kStart + Seconds(7));
  game = Then(game, MakeMove{kOSecret, 0, 1}, kStart + Seconds(9));
  EXPECT_EQ(game.clocks().bank(Mark::kX), Seconds(4));
  EXPECT_EQ(game.clocks().bank(Mark::kO), Seconds(9));
  EXPECT_EQ(game.turn_deadline(), kStart + Seconds(13));
}

TEST(Clock, AnOpenSeatHoldsTheClockButNotExpiry) {
  Game game = NewGame({.seats = {Seat{"X"}, Seat{"O", true}}, .time_control = {Seconds(10)}});
  game.set_retention(Seconds(500));
  EXPECT_EQ(game.turn_deadline(), absl::InfiniteFuture());
  EXPECT_EQ(game.expire_time(), kStart + Seconds(500));
  game = Then(game, Join{kOSecret, {"", Secret(7)}, {}}, kStart + Seconds(100));
  EXPECT_EQ(game.turn_deadline(), kStart + Seconds(110));
  EXPECT_EQ(game.expire_time(), absl::InfiniteFuture());
}

TEST(Clock, AnEventIsNeverDatedBeforeTheLast) {
  EXPECT_EQ(Then(NewGame(), MakeMove{kXSecret, 0, 5}, kStart - Seconds(5)).update_time(), kStart);
}

// Stored games depend on these. They were computed apart from this code, with Python's hmac.
TEST(Secrets, TheDerivationIsPinned) {
  const GameId id = GameId::Parse("123E4567-e89b-42d3-a456-426614174000").value_or(GameId());
  const Owner owner("0123456789abcdef");
  EXPECT_EQ(id.ToString(), "123e4567-e89b-42d3-a456-426614174000");
  EXPECT_EQ(absl::BytesToHexString(owner.key().ToBytes()),
            "19decad07e62282a1b4ece938546f06a77e3e8aa297f13fee87c178fe826c8f1");
  EXPECT_EQ(owner.SeatSecret(id, {}, Mark::kX), "70a6bc5d18678cb4bc1396d6db7d74be");
  EXPECT_EQ(owner.SeatSecret(id, {.open = true}, Mark::kO), "f29f21c191c455f49a430adc72ebf062");
  EXPECT_EQ(owner.SeatSecret(id, {.bot_level = 1}, Mark::kO), "");
  EXPECT_EQ(absl::BytesToHexString(VerifierOf(id, "0123456789abcdef").ToBytes()),
            "390b532e07b3dc436f7b3ab48144959a7ba4fef11a3b911926707f98a8133eb4");
}

}  // namespace
}  // namespace tictactoe::service
