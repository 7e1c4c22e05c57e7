// The commands that find a game: seek, challenge and lobby; and top, which shows the ladder.
#pragma once

#include <span>

#include "clients/cli/commands/play_commands.h"
#include "clients/cli/session/lobby.h"

namespace tictactoe::cli {

class LobbyCommands {
 public:
  LobbyCommands(const Flags& flags, Console& console, Connection& connection, PlayCommands& play)
      : flags_(flags),
        console_(console),
        client_(connection.client()),
        server_(connection.server()),
        play_(play) {}

  // With an `opponent`, an id or the link to a player's page, it is a challenge.
  absl::Status Seek(const std::string& opponent = "");
  // `words` are those after "lobby".
  absl::Status Lobby(std::span<const std::string> words);
  absl::Status Top();

 private:
  // Gives the id of the seek's game, or an empty one if the person gives up first.
  absl::StatusOr<std::string> AwaitGame(const Player& player, const v1::CreateSeekRequest& request);
  absl::Status Answer(const Player& player, bool accepts, const std::vector<LobbyRow>& rows,
                      const std::string& id);

  const Flags& flags_;
  Console& console_;
  client::Client& client_;
  const std::string& server_;
  PlayCommands& play_;
};

}  // namespace tictactoe::cli
