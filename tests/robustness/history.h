// What users did and saw during a run, and what the store held after it.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "tictactoe/v1/seek.pb.h"
#include "tictactoe/v1/tournament.pb.h"

namespace tictactoe::testing {

using Moment = std::chrono::steady_clock::time_point;

// A game as someone saw it.
struct Sight {
  int version = 0;
  std::vector<int> moves;  // Each is board * 10 + cell.
  bool finished = false;

  friend bool operator==(const Sight&, const Sight&) = default;
};

// What a call asks for, in words that are the same for each repeat of it: "move 3 55".
using Act = std::string;

// A call that was answered OK.
struct Answer {
  Moment start;
  Moment end;
  Sight sight;
  Act act = {};  // Empty for a read.
};

// One version, as the store has it at the end.
struct Version {
  Sight sight;
  std::vector<Act> causes = {};  // Any one of these makes its event. Empty if no user's call does.
};

// A turn, by its move's number, and a time.
struct TurnAt {
  int move_number;
  absl::Time time;
};

struct Story {
  bool unattended = false;  // It needs bots or a clock, and so must have finished by itself.
  std::vector<Answer> answers;
  std::vector<std::vector<Sight>> watches;  // Each began at version 1.
  std::vector<Version> stored;              // Empty if the game is gone.
  bool feed = false;
  std::set<Act> refused = {};  // Calls other than moves, whose late copies may rightly succeed.
  // Moves that were repeated until they were refused for good, each with a time by which a working
  // service would have taken it.
  std::vector<TurnAt> unmade_moves = {};
  std::optional<TurnAt> timeout = {};  // Only for a game that forgives outages.
};

// All that one reader of the owner's feed was sent, from its start: each game's id, and the game.
using FeedLog = std::vector<std::pair<std::string, Sight>>;

// One player, from their making to their erasure.
struct Life {
  std::string id;
  // For each token that raced to use one code: whether it was told OK, and whether it then worked.
  std::vector<std::pair<bool, bool>> racers = {};
  int acts_after_signing_out = 0;
  bool stream_agreed = true;  // Whether an opponent's WatchPlayer came to say what the store did.
  bool erased = true;         // Whether the name and the id left the games, and the moves stayed.
};

// One evening at a club: seeks that race with acceptances and cancels, and then a tournament.
struct Evening {
  std::string name;
  std::vector<v1::Seek> cancelled;        // Each answer to a cancel that raced.
  std::vector<v1::Game> accepted;         // Each answer to an acceptance.
  std::vector<v1::Seek> seeks;            // As they were in the end.
  std::vector<v1::Tournament> sights;     // In order. The last is how it finished.
  std::map<std::string, v1::Game> games;  // All that the players were in, by id.
  // By player: the games in their rating's history, and how many their rating says that it is from.
  std::map<std::string, std::pair<std::multiset<std::string>, int>> counted;
};

struct History {
  std::map<std::string, Story> games;
  std::vector<std::string> failures;  // Errors that the client library passed on.
  std::vector<FeedLog> feeds;
  std::vector<Life> lives;
  std::vector<Evening> evenings;
};

}  // namespace tictactoe::testing
