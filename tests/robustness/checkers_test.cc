// Each checker, on a history that breaks its promise.
#include "tests/robustness/checkers.h"

#include <gmock/gmock.h>

namespace tictactoe::testing {
namespace {

class Checkers : public ::testing::Test {
 protected:
  static Answer At(int second, const Sight& sight, int move_number = 0, int move = 0) {
    const Moment start = Moment() + std::chrono::seconds(second);
    return {start, start + std::chrono::milliseconds(1500), sight, move_number, move};
  }
  void ExpectOnly(const std::vector<std::string>& names) const {
    std::vector<std::string> found = Check(history_);
    for (std::string& violation : found) violation.resize(violation.find(':'));
    EXPECT_THAT(found, ::testing::UnorderedElementsAreArray(names));
  }

  const Sight first_ = {1, {}};
  const Sight second_ = {2, {55}};
  const Sight third_ = {3, {55, 51}};
  History history_ = {{{"game",
                        {false,
                         {At(0, first_), At(2, second_, 1, 55), At(4, third_, 2, 51)},
                         {{first_, second_, third_}},
                         third_}}}};
  Story& story_ = history_.games["game"];
};

TEST_F(Checkers, PassASoundHistory) {
  story_.answers.push_back(At(5, second_));  // It overlaps the last move.
  ExpectOnly({});
}

TEST_F(Checkers, CatchALostMove) {
  story_.answers.push_back(At(4, third_, 2, 52));
  ExpectOnly({"NoAnsweredMoveIsLost"});
  story_.answers.back() = At(6, third_, 3, 15);
  ExpectOnly({"NoAnsweredMoveIsLost"});
}

TEST_F(Checkers, CatchAMoveAppliedTwice) {
  story_.watches[0].push_back(story_.stored = {4, {55, 51, 51}});
  ExpectOnly({"NothingIsAppliedTwice"});
}

TEST_F(Checkers, CatchAGameMadeTwice) {
  history_.games["twin"].stored = first_;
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

TEST_F(Checkers, CatchABotThatNeverFinishedAndAFailedCall) {
  story_.unattended = true;
  history_.failures = {"UNAVAILABLE"};
  ExpectOnly({"EveryClockAndBotFires", "NoCallFails"});
}

}  // namespace
}  // namespace tictactoe::testing
