// The player that this terminal is a device of. Each server has its own.
#pragma once

#include <string>

#include "tictactoe/client/client.h"

namespace tictactoe::cli {

// Both parts are empty for nobody.
struct Player {
  std::string token;
  v1::Profile profile;

  // Whether they have the seat, or it is kept for them.
  bool Has(const v1::Player& seat) const {
    return !token.empty() && seat.player_id() == profile.id();
  }
};

// Empty if none is saved. It may since have been signed out.
std::string SavedPlayerToken(const std::string& server);
// Takes the place of any that is saved.
absl::Status SavePlayerToken(const std::string& server, const std::string& token);
// Also forgets the next of these.
void ForgetPlayerToken(const std::string& server);
// Owns the games that are made here as the player, so that signing out leaves no way to them.
absl::StatusOr<std::string> PlayersOwnerToken(const std::string& server);

// Nobody, if this terminal has no player or has been signed out.
absl::StatusOr<Player> FindPlayer(client::Client& client, const std::string& server);
// The same, but it fails for nobody.
absl::StatusOr<Player> RequirePlayer(client::Client& client, const std::string& server);
// The same, but in place of nobody it makes a player, who is called `name`.
absl::StatusOr<Player> FindOrMakePlayer(client::Client& client, const std::string& server,
                                        const std::string& name);

// The same, and a `name` that is not empty also becomes that of a player who was found.
absl::StatusOr<Player> PlayerCalled(client::Client& client, const std::string& server,
                                    const std::string& name);

// The player that `tictactoe bot` plays as under that name. It is made if there is none.
absl::StatusOr<Player> EngineCalled(client::Client& client, const std::string& server,
                                    const std::string& name);

}  // namespace tictactoe::cli
