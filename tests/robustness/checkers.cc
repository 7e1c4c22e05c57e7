#include "tests/robustness/checkers.h"

#include <algorithm>

namespace tictactoe::testing {
namespace {

bool NoAnsweredMoveIsLost(const Story& story) {
  const std::vector<int>& moves = story.stored.moves;
  return std::ranges::all_of(story.answers, [&](const Answer& answer) {
    return answer.move_number == 0 || (answer.move_number <= std::ssize(moves) &&
                                       moves[answer.move_number - 1] == answer.move);
  });
}

// Users repeat each call until it is settled, so a game or a move that answers no call is a second
// effect of one.
bool NothingIsAppliedTwice(const Story& story) {
  if (story.unattended) return true;
  for (int number = 1; number <= std::ssize(story.stored.moves); ++number) {
    if (std::ranges::count(story.answers, number, &Answer::move_number) == 0) return false;
  }
  return !story.answers.empty() && story.stored.version <= std::ssize(story.stored.moves) + 1;
}

bool NoReadIsOlderThanAnEarlierAnswer(const Story& story) {
  return std::ranges::all_of(story.answers, [&](const Answer& earlier) {
    return std::ranges::none_of(story.answers, [&](const Answer& later) {
      return earlier.end < later.start && later.sight.version < earlier.sight.version;
    });
  });
}

bool WatchersSeeEveryVersionOnceInOrder(const Story& story) {
  return std::ranges::all_of(story.watches, [&](const std::vector<Sight>& sights) {
    int version = 0;
    return std::ranges::all_of(sights,
                               [&](const Sight& seen) { return seen.version == ++version; }) &&
           version >= story.stored.version;
  });
}

bool NothingSeenVanishes(const Story& story) {
  const auto lasted = [&](const Sight& seen) {
    if (seen.finished || seen.version >= story.stored.version) return seen == story.stored;
    return std::ranges::mismatch(seen.moves, story.stored.moves).in1 == seen.moves.end();
  };
  return std::ranges::all_of(story.answers, lasted, &Answer::sight) &&
         std::ranges::all_of(story.watches, [&](const auto& sights) {
           return std::ranges::all_of(sights, lasted);
         });
}

bool EveryClockAndBotFires(const Story& story) {
  return !story.unattended || story.stored.finished;
}

}  // namespace

std::vector<std::string> Check(const History& history) {
  const std::map<std::string, bool (*)(const Story&)> checkers = {
      {"NoAnsweredMoveIsLost", NoAnsweredMoveIsLost},
      {"NothingIsAppliedTwice", NothingIsAppliedTwice},
      {"NoReadIsOlderThanAnEarlierAnswer", NoReadIsOlderThanAnEarlierAnswer},
      {"WatchersSeeEveryVersionOnceInOrder", WatchersSeeEveryVersionOnceInOrder},
      {"NothingSeenVanishes", NothingSeenVanishes},
      {"EveryClockAndBotFires", EveryClockAndBotFires}};
  std::vector<std::string> violations;
  for (const auto& [id, story] : history.games) {
    for (const auto& [name, holds] : checkers) {
      if (!holds(story)) violations.push_back(std::string(name).append(": ").append(id));
    }
  }
  for (const std::string& failure : history.failures)
    violations.push_back("NoCallFails: " + failure);
  return violations;
}

}  // namespace tictactoe::testing
