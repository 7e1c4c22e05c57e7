// tictactoe tournament: for an organiser, and for a player.
#pragma once

#include <span>

#include "clients/cli/commands/play_commands.h"

namespace tictactoe::cli {

class TournamentCommands {
 public:
  TournamentCommands(const Flags& flags, Console& console, Connection& connection,
                     PlayCommands& play)
      : flags_(flags),
        console_(console),
        client_(connection.client()),
        server_(connection.server()),
        play_(play) {}

  // `words` are those after "tournament".
  absl::Status Run(std::span<const std::string> words);

 private:
  // A request about the tournament, from its organiser.
  template <typename Request>
  Request AsOrganiser() const;
  // Prints the tournament in the answer.
  template <typename Response>
  absl::Status Tell(const absl::StatusOr<Response>& answer);

  absl::StatusOr<v1::GetTournamentResponse> Get();
  absl::Status Create(const std::string& name);
  absl::Status Join();
  absl::Status Leave();
  // Sits at each of the player's games as it begins, for as long as they are in the tournament.
  absl::Status Play();
  absl::Status AddBot(const std::string& level);
  // Removes an entrant, or brings one back.
  absl::Status Rule(bool removes, const std::string& player);
  absl::Status SetResult(const std::string& game, const std::string& result);
  absl::Status PrintCsv();
  absl::Status PrintGames();

  const Flags& flags_;
  Console& console_;
  client::Client& client_;
  const std::string& server_;
  PlayCommands& play_;
  std::string id_;
  std::string owner_token_;
};

}  // namespace tictactoe::cli
