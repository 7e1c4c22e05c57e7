#include "tests/robustness/checkers.h"

#include <algorithm>

#include "tests/robustness/evenings.h"

namespace tictactoe::testing {
namespace {

int VersionsCausedBy(const Story& story, const Act& act) {
  return static_cast<int>(std::ranges::count_if(story.stored, [&](const Version& version) {
    return std::ranges::count(version.causes, act) > 0;
  }));
}

// Offers, answers and endings count as moves here.
bool NoAnsweredMoveIsLost(const Story& story) {
  return std::ranges::all_of(story.answers, [&](const Answer& answer) {
    return answer.act.empty() || VersionsCausedBy(story, answer.act) > 0;
  });
}

// Users repeat each call until it is settled, so a game or an event that answers no call is a
// second effect of one.
bool NothingIsAppliedTwice(const Story& story) {
  const auto was_asked_for = [&](const Act& act) {
    return story.refused.contains(act) || std::ranges::count(story.answers, act, &Answer::act) > 0;
  };
  const auto has_one_effect = [&](const Act& act) { return VersionsCausedBy(story, act) == 1; };
  return !story.answers.empty() && std::ranges::all_of(story.stored, [&](const Version& version) {
    return version.causes.empty() || (std::ranges::any_of(version.causes, was_asked_for) &&
                                      std::ranges::all_of(version.causes, has_one_effect));
  });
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
    for (const Sight& seen : sights) {
      if (seen.version != ++version) return false;
    }
    return version >= std::ssize(story.stored);
  });
}

bool NothingSeenVanishes(const Story& story) {
  const auto lasted = [&](const Sight& seen) {
    const bool last = seen.version == std::ssize(story.stored);
    return seen.version >= 1 && seen.version <= std::ssize(story.stored) &&
           seen == story.stored[seen.version - 1].sight && (last || !seen.finished);
  };
  return std::ranges::all_of(story.answers, lasted, &Answer::sight) &&
         std::ranges::all_of(story.watches, [&](const auto& sights) {
           return std::ranges::all_of(sights, lasted);
         });
}

bool EveryClockAndBotFires(const Story& story) {
  return !story.unattended || (!story.stored.empty() && story.stored.back().sight.finished);
}

bool NobodyLosesOnTimeWhileWeRefuseTheirMove(const Story& story) {
  return !story.timeout || std::ranges::none_of(story.unmade_moves, [&](const TurnAt& move) {
    return move.move_number == story.timeout->move_number && move.time < story.timeout->time;
  });
}

bool ASignedOutTokenNeverActs(const Life& life) { return life.acts_after_signing_out == 0; }

bool OneCodeGivesOneDevice(const Life& life) {
  const auto told_the_truth = [](const auto& racer) { return racer.first == racer.second; };
  return std::ranges::all_of(life.racers, told_the_truth) &&
         std::ranges::count(life.racers, std::pair(true, true)) <= 1;
}

bool WatchPlayerComesToAgreeWithTheStore(const Life& life) { return life.stream_agreed; }

bool AnErasureFinishes(const Life& life) { return life.erased; }

// Names each game of which `log` does not hold exactly the stored versions, in order.
std::set<std::string> GamesWrongInFeed(const History& history, const FeedLog& log) {
  std::map<std::string, std::vector<Sight>> sent;
  for (const auto& [id, sight] : log) sent[id].push_back(sight);
  std::set<std::string> wrong;
  for (const auto& [id, story] : history.games) {
    if (!story.feed) continue;
    if (!std::ranges::equal(sent[id], story.stored, {}, {}, &Version::sight)) wrong.insert(id);
    sent.erase(id);
  }
  for (const auto& [id, sights] : sent) wrong.insert(id);
  return wrong;
}

}  // namespace

std::vector<std::string> Check(const History& history) {
  const std::map<std::string, bool (*)(const Story&)> checkers = {
      {"NoAnsweredMoveIsLost", NoAnsweredMoveIsLost},
      {"NothingIsAppliedTwice", NothingIsAppliedTwice},
      {"NoReadIsOlderThanAnEarlierAnswer", NoReadIsOlderThanAnEarlierAnswer},
      {"WatchersSeeEveryVersionOnceInOrder", WatchersSeeEveryVersionOnceInOrder},
      {"NothingSeenVanishes", NothingSeenVanishes},
      {"NobodyLosesOnTimeWhileWeRefuseTheirMove", NobodyLosesOnTimeWhileWeRefuseTheirMove},
      {"EveryClockAndBotFires", EveryClockAndBotFires}};
  std::vector<std::string> violations;
  for (const auto& [id, story] : history.games) {
    for (const auto& [name, holds] : checkers) {
      if (!holds(story)) violations.push_back(std::string(name).append(": ").append(id));
    }
  }
  const std::map<std::string, bool (*)(const Life&)> checkers_of_lives = {
      {"ASignedOutTokenNeverActs", ASignedOutTokenNeverActs},
      {"OneCodeGivesOneDevice", OneCodeGivesOneDevice},
      {"WatchPlayerComesToAgreeWithTheStore", WatchPlayerComesToAgreeWithTheStore},
      {"AnErasureFinishes", AnErasureFinishes}};
  for (const Life& life : history.lives) {
    for (const auto& [name, holds] : checkers_of_lives) {
      if (!holds(life)) violations.push_back(std::string(name).append(": ").append(life.id));
    }
  }
  for (const Evening& evening : history.evenings) {
    for (const std::string& name : CheckEvening(evening))
      violations.push_back(name + ": " + evening.name);
  }
  for (const FeedLog& log : history.feeds) {
    for (const std::string& id : GamesWrongInFeed(history, log)) {
      violations.push_back("TheFeedHasEveryVersionOnceInOrder: " + id);
    }
    if (log != history.feeds.front()) violations.emplace_back("AllReadersSeeOneOrder: the feed");
  }
  for (const std::string& failure : history.failures)
    violations.push_back("NoCallFails: " + failure);
  return violations;
}

}  // namespace tictactoe::testing
