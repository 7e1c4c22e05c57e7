// The client's command line.
#pragma once

#include <string>
#include <vector>

#include "clients/cli/commands/review.h"

namespace tictactoe::cli {

struct Flags {
  std::string program;             // As it was called.
  std::vector<std::string> words;  // The command and its arguments.
  client::Options connection;
  std::string api_key_file;
  bool json;
  bool plain;
  bool ascii;
  ReadOptions reading;
  v1::CreateGameRequest game;  // The rules, clock, opening, what is turned on, and any names.
  bool allow_given;
  v1::WatchFeedRequest feed;
  int bot;
  v1::Mark side;
  std::string name;
  AnalysisOptions analysis;
  std::string engine;  // A shell command.
  bool all;
  std::string room;
  bool engines;
  v1::CreateTournamentRequest tournament;  // All but its owner and its name.
  int max_games;
  std::string join_tournament;
};

absl::StatusOr<Flags> ReadFlags(int argc, char** argv);

// Reads "5m", "5m+3s" or "30s/move". False if it is none of them.
bool ReadClock(absl::string_view text, v1::TimeControl& control);

// Reads x, o, draw or abort.
absl::StatusOr<v1::GameResult> ReadResult(const std::string& word);
// Takes one word of --allow. False if it is not one.
bool TurnOn(std::string_view word, v1::CreateGameRequest& game);

// Refuses here what the server would, while the player can still be asked again.
absl::Status CheckName(const std::string& name);

}  // namespace tictactoe::cli
