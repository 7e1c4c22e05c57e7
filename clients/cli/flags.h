// The client's command line.
#pragma once

#include <string>
#include <vector>

#include "clients/cli/review.h"

namespace tictactoe::cli {

struct Flags {
  std::vector<std::string> words;  // The command and its arguments.
  client::Options connection;
  // Those flags as a later command must repeat them: one on this machine, and a friend's.
  std::string own_connection_flags;
  std::string friend_connection_flags;
  bool json;
  ReadOptions reading;
  v1::CreateGameRequest game;  // The rules, clock, opening, what is turned on, and any names.
  bool allow_given;
  v1::WatchFeedRequest feed;
  int bot;
  v1::Mark side;
  std::string name;
  AnalysisOptions analysis;
};

absl::StatusOr<Flags> ReadFlags(int argc, char** argv);

// Takes one word of --allow. False if it is not one.
bool TurnOn(std::string_view word, v1::CreateGameRequest& game);

// Refuses here what the server would, while the player can still be asked again.
absl::Status CheckName(const std::string& name);

}  // namespace tictactoe::cli
