// tictactoe player, which is about who this terminal is, and the export of all one's games.
#pragma once

#include <span>

#include "clients/cli/line/console.h"
#include "clients/cli/secrets/player.h"
#include "clients/cli/session/connection.h"

namespace tictactoe::cli {

// One line: the id, and the name.
void SayProfile(Console& console, const v1::Profile& profile);
void SayLinkCode(Console& console, const v1::CreateLinkCodeResponse& link);

// Prints records so that they make one file.
class RecordPrinter {
 public:
  explicit RecordPrinter(Console& console) : console_(console) {}

  void Print(const std::string& record);

 private:
  Console& console_;
  bool begun_ = false;
};

class PlayerCommands {
 public:
  PlayerCommands(Console& console, Connection& connection)
      : console_(console), client_(connection.client()), server_(connection.server()) {}

  // `words` are those after "player".
  absl::Status Run(std::span<const std::string> words);
  absl::Status ExportAll();

 private:
  absl::Status Show();
  absl::Status Rename(const std::string& name);
  absl::Status GiveCode();
  // `text` is a code, or a link that holds one, or a recovery link.
  absl::Status TakeCode(const std::string& text);
  absl::Status SignOut(bool other_devices);
  absl::Status Delete();

  absl::StatusOr<std::string> CodeIn(const std::string& text);
  absl::StatusOr<bool> HasGames(const Player& player);
  void Forget();
  // A script is not asked.
  absl::Status Confirm(const std::string& warning, const std::string& word);

  Console& console_;
  client::Client& client_;
  const std::string& server_;
};

}  // namespace tictactoe::cli
