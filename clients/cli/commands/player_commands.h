// The commands about who this terminal is: player, link, sign-out, delete-player, and the export of
// all one's games.
#pragma once

#include "clients/cli/line/console.h"
#include "clients/cli/secrets/player.h"
#include "clients/cli/session/connection.h"

namespace tictactoe::cli {

// One line: the id, and the name.
void SayProfile(Console& console, const v1::Profile& profile);
void SayLinkCode(Console& console, const v1::CreateLinkCodeResponse& link);

class PlayerCommands {
 public:
  PlayerCommands(Console& console, Connection& connection)
      : console_(console), client_(connection.client()), server_(connection.server()) {}

  absl::Status Show();
  absl::Status Rename(const std::string& name);
  absl::Status GiveCode();
  // `text` is a code, or a link that holds one, or a recovery link.
  absl::Status TakeCode(const std::string& text);
  absl::Status SignOut(bool other_devices);
  absl::Status Delete();
  absl::Status ExportAll();

 private:
  // Fails for nobody.
  absl::StatusOr<Player> RequirePlayer();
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
