// Each checker, on a history that breaks its promise.
#include "tests/robustness/checkers.h"

#include <gmock/gmock.h>

namespace tictactoe::testing {
namespace {

class Checkers : public ::testing::Test {
 protected:
  static Answer At(int second, const Sight& sight, const Act& act = {}) {
    const Moment start = Moment() + std::chrono::seconds(second);
    return {start, start + std::chrono::milliseconds(1500), sight, act};
  }
  void ExpectOnly(const std::vector<std::string>& names) const {
    std::vector<std::string> found = Check(history_);
    for (std::string& violation : found) violation.resize(violation.find(':'));
    EXPECT_THAT(found, ::testing::UnorderedElementsAreArray(names));
  }

  void Store(const Sight& sight, const Act& cause) {
    story_.stored.push_back({sight, {cause}});
    story_.watches[0].push_back(sight);
  }

  const Sight first_ = {1, {}};
  const Sight second_ = {2, {55}};
  const Sight third_ = {3, {55, 51}};
  History history_ = {{{"game",
                        {false,
                         {At(0, first_), At(2, second_, "move 1 55"), At(4, third_, "move 2 51")},
                         {{first_, second_, third_}},
                         {{first_}, {second_, {"move 1 55"}}, {third_, {"move 2 51"}}}}}}};
  Story& story_ = history_.games["game"];
};

TEST_F(Checkers, PassASoundHistory) {
  story_.answers.push_back(At(5, second_));  // It overlaps the last move.
  ExpectOnly({});
}

TEST_F(Checkers, CatchALostMove) {
  story_.answers.push_back(At(4, third_, "move 2 52"));
  ExpectOnly({"NoAnsweredMoveIsLost"});
  story_.answers.back() = At(6, third_, "move 3 15");
  ExpectOnly({"NoAnsweredMoveIsLost"});
}

TEST_F(Checkers, CatchAMoveAppliedTwice) {
  Store({4, {55, 51, 51}}, "move 3 51");
  ExpectOnly({"NothingIsAppliedTwice"});
}

TEST_F(Checkers, CatchAGameMadeTwice) {
  history_.games["twin"].stored = {{first_}};
  ExpectOnly({"NothingIsAppliedTwice"});
}

TEST_F(Checkers, CatchAStaleRead) {
  story_.answers.push_back(At(6, second_));
  ExpectOnly({"NoReadIsOlderThanAnEarlierAnswer"});
}

TEST_F(Checkers, CatchAGapARepeatADisorderAndAnEarlyEnd) {
  for (const std::vector<Sight>& watch : {std::vector{first_, third_},
                                          {first_, second_, second_, third_},
                                          {first_, third_, second_},
                                          {first_, second_}}) {
    story_.watches = {watch};
    ExpectOnly({"WatchersSeeEveryVersionOnceInOrder"});
  }
}

TEST_F(Checkers, CatchSomethingSeenThatVanished) {
  story_.watches[0][1].moves = {11};
  ExpectOnly({"NothingSeenVanishes"});
  story_.watches = {{first_, second_, third_, {4, {55, 51, 15}}}};
  ExpectOnly({"NothingSeenVanishes"});
}

TEST_F(Checkers, PassATakebackAndCatchOneMadeTwice) {
  Store({4, {55}}, "offer O takeback 3");
  story_.answers.push_back(At(6, {4, {55}}, "offer O takeback 3"));
  ExpectOnly({});
  Store({5, {}}, "offer O takeback 3");
  ExpectOnly({"NothingIsAppliedTwice"});
}

TEST_F(Checkers, CatchAGameThatWentOnAfterItsEnd) {
  story_.stored[1].sight.finished = true;
  story_.answers[1].sight.finished = true;
  story_.watches[0][1].finished = true;
  ExpectOnly({"NothingSeenVanishes"});
}

TEST_F(Checkers, CatchAFeedWithAGapOrARepeatAndReadersWhoDisagree) {
  const auto entry = [](const Sight& sight) { return std::pair(std::string("game"), sight); };
  story_.feed = true;
  history_.feeds = {{entry(first_), entry(third_)}};
  ExpectOnly({"TheFeedHasEveryVersionOnceInOrder"});
  history_.feeds = {{entry(first_), entry(second_), entry(second_), entry(third_)}};
  ExpectOnly({"TheFeedHasEveryVersionOnceInOrder"});

  history_.games["other"] = {.answers = {At(0, first_)}, .stored = {{first_}}, .feed = true};
  const FeedLog log = {{"other", first_}, entry(first_), entry(second_), entry(third_)};
  history_.feeds = {log, log};
  ExpectOnly({});
  std::swap(history_.feeds[1][0], history_.feeds[1][1]);
  ExpectOnly({"AllReadersSeeOneOrder"});
}

TEST_F(Checkers, CatchALossOnTimeOnlyIfTheMoveWasSentInTime) {
  const absl::Time deadline = absl::FromUnixSeconds(100);
  story_.timeout = {3, deadline};
  story_.unmade_moves = {{2, deadline - absl::Seconds(9)}, {3, deadline + absl::Seconds(1)}};
  ExpectOnly({});
  story_.unmade_moves.push_back({3, deadline - absl::Seconds(1)});
  ExpectOnly({"NobodyLosesOnTimeWhileWeRefuseTheirMove"});
}

TEST_F(Checkers, CatchABotThatNeverFinishedAndAFailedCall) {
  story_.unattended = true;
  history_.failures = {"UNAVAILABLE"};
  ExpectOnly({"EveryClockAndBotFires", "NoCallFails"});
}

}  // namespace
}  // namespace tictactoe::testing
