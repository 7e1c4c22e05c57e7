// The client's command line.
#pragma once

#include <string>
#include <vector>

#include "tictactoe/client/client.h"
#include "tictactoe/engine/types.h"

namespace tictactoe::cli {

struct Flags {
  std::vector<std::string> words;  // The command and its arguments.
  client::Options connection;
  // Those flags as a later command must repeat them: one on this machine, and a friend's.
  std::string own_connection_flags;
  std::string friend_connection_flags;
  bool json;
  Rules rules;
  v1::CreateGameRequest game;  // The rules, clock, opening, and any names given.
  int bot;
  v1::Mark side;
  std::string name;
  absl::Duration time;
};

absl::StatusOr<Flags> ReadFlags(int argc, char** argv);

// Refuses here what the server would, while the player can still be asked again.
absl::Status CheckName(const std::string& name);

}  // namespace tictactoe::cli
