// What users did and saw during a run, and what the store held after it.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace tictactoe::testing {

using Moment = std::chrono::steady_clock::time_point;

// A game as someone saw it.
struct Sight {
  int version = 0;
  std::vector<int> moves;  // Each is board * 10 + cell.
  bool finished = false;

  friend bool operator==(const Sight&, const Sight&) = default;
};

// A call that was answered OK.
struct Answer {
  Moment start;
  Moment end;
  Sight sight;
  int move_number = 0;  // 0 unless the call was a move.
  int move = 0;
};

struct Story {
  bool unattended = false;  // Only bots or a clock can finish this game.
  std::vector<Answer> answers;
  std::vector<std::vector<Sight>> watches;  // Each began at version 1.
  Sight stored;                             // Version 0 if the game is gone.
};

struct History {
  std::map<std::string, Story> games;
  std::vector<std::string> failures;  // Errors that the client library passed on.
};

}  // namespace tictactoe::testing
