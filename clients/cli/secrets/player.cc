#include "clients/cli/secrets/player.h"

#include "clients/cli/secrets/keychain.h"
#include "proto/glue/status_macros.h"

namespace tictactoe::cli {
namespace {

std::string PlayerSecretName(const std::string& server) {
  return "player." + keychain::ServerName(server);
}

// With a token that has a player already, this only finds them.
absl::StatusOr<Player> MakePlayer(client::Client& client, const std::string& server,
                                  const std::string& name) {
  ASSIGN_OR_RETURN(const std::string token,
                   keychain::Keep(PlayerSecretName(server), client::NewSecret()));
  v1::CreatePlayerRequest request;
  request.set_player_token(token);
  request.set_name(name);
  ASSIGN_OR_RETURN(const v1::CreatePlayerResponse made, client.CreatePlayer(request));
  return Player{token, made.profile()};
}

}  // namespace

std::string SavedPlayerToken(const std::string& server) {
  return keychain::Get(PlayerSecretName(server));
}

absl::Status SavePlayerToken(const std::string& server, const std::string& token) {
  ForgetPlayerToken(server);
  return keychain::Keep(PlayerSecretName(server), token).status();
}

void ForgetPlayerToken(const std::string& server) {
  keychain::Forget(PlayerSecretName(server));
  keychain::Forget("owner-of-" + PlayerSecretName(server));
}

absl::StatusOr<std::string> PlayersOwnerToken(const std::string& server) {
  return keychain::Keep("owner-of-" + PlayerSecretName(server), client::NewSecret());
}

absl::StatusOr<Player> FindPlayer(client::Client& client, const std::string& server) {
  v1::GetPlayerRequest request;
  request.set_player_token(SavedPlayerToken(server));
  if (request.player_token().empty()) return Player();
  const absl::StatusOr<v1::GetPlayerResponse> found = client.GetPlayer(request);
  if (client::ReasonOf(found.status()) == "BAD_TOKEN") return Player();
  RETURN_IF_ERROR(found.status());
  return Player{request.player_token(), found->profile()};
}

absl::StatusOr<Player> FindOrMakePlayer(client::Client& client, const std::string& server,
                                        const std::string& name) {
  absl::StatusOr<Player> player = MakePlayer(client, server, name);
  if (client::ReasonOf(player.status()) != "BAD_TOKEN") return player;
  ForgetPlayerToken(server);  // It has been signed out, and so can never work again.
  return MakePlayer(client, server, name);
}

}  // namespace tictactoe::cli
