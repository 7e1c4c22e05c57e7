#include "clients/cli/secrets/player.h"

#include "absl/strings/str_cat.h"
#include "clients/cli/secrets/keychain.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::cli {
namespace {

std::string PlayerSecretName(const std::string& server) {
  return "player." + keychain::ServerName(server);
}

// With a token that has a player already, this only finds them.
absl::StatusOr<Player> MakePlayer(client::Client& client, const std::string& secret_name,
                                  v1::CreatePlayerRequest request) {
  ASSIGN_OR_RETURN(*request.mutable_player_token(),
                   keychain::Keep(secret_name, client::NewSecret()));
  ASSIGN_OR_RETURN(const v1::CreatePlayerResponse made, client.CreatePlayer(request));
  return Player{request.player_token(), made.profile()};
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

absl::StatusOr<Player> RequirePlayer(client::Client& client, const std::string& server) {
  ASSIGN_OR_RETURN(Player player, FindPlayer(client, server));
  if (!player.token.empty()) return player;
  return absl::NotFoundError(
      "This terminal is no player on this server. Play a game, or run `tictactoe player login "
      "CODE` "
      "with a code from another of your devices.");
}

absl::StatusOr<Player> FindOrMakePlayer(client::Client& client, const std::string& server,
                                        const std::string& name) {
  v1::CreatePlayerRequest request;
  request.set_name(name);
  absl::StatusOr<Player> player = MakePlayer(client, PlayerSecretName(server), request);
  if (client::ReasonOf(player.status()) != "BAD_TOKEN") return player;
  ForgetPlayerToken(server);  // It has been signed out, and so can never work again.
  return MakePlayer(client, PlayerSecretName(server), request);
}

absl::StatusOr<Player> PlayerCalled(client::Client& client, const std::string& server,
                                    const std::string& name) {
  ASSIGN_OR_RETURN(Player player, FindOrMakePlayer(client, server, name));
  if (name.empty() || name == player.profile.name()) return player;
  v1::UpdatePlayerRequest request;
  request.set_player_token(player.token);
  request.set_name(name);
  ASSIGN_OR_RETURN(const v1::UpdatePlayerResponse renamed, client.UpdatePlayer(request));
  return Player{player.token, renamed.profile()};
}

absl::StatusOr<Player> EngineCalled(client::Client& client, const std::string& server,
                                    const std::string& name) {
  // A secret's name keeps only some characters, and two engines' names may differ in no other.
  uint64_t hash = 0;
  for (const char byte : name) hash = Scramble(hash + static_cast<uint8_t>(byte));
  const std::string secret_name =
      absl::StrCat("engine-", absl::Hex(hash), ".", keychain::ServerName(server));
  v1::CreatePlayerRequest request;
  request.set_name(name);
  request.set_engine(true);
  absl::StatusOr<Player> player = MakePlayer(client, secret_name, request);
  if (client::ReasonOf(player.status()) != "BAD_TOKEN") return player;
  keychain::Forget(secret_name);
  return MakePlayer(client, secret_name, request);
}

}  // namespace tictactoe::cli
