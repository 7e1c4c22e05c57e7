// The tables `players` and `devices`, and what the feature's parts all ask of them.
#pragma once

#include "service/api/directory.h"
#include "service/jobs/jobs.h"
#include "service/play/secrets.h"
#include "service/store/games.h"

namespace tictactoe::service {

Schema PlayersSchema();

// What a device's token or a link code is stored as. No game has the id that is its salt.
inline std::string HashOfSecret(std::string_view secret) {
  return VerifierOf(GameId(), secret).ToBytes();
}

struct Profile {
  PlayerId id;
  std::string name;
  bool engine = false;
  absl::Time created;
};

// What is still to be done to a player's games. Stored: only append.
enum class Chore : uint8_t { kNone, kRename, kErase };

// Each player has one job, which does their chore or else sees whether they are idle.
inline constexpr const char* kPlayerJob = "player";
// How long a player with no game is kept, and a token that has been signed out is remembered.
inline constexpr absl::Duration kIdleLife = absl::Hours(30 * 24);

// A player who is being erased is not found by the first, and has no device for the second.
SqlStatement SelectPlayer(const PlayerId& player);
SqlStatement SelectPlayerOfDevice(const std::string& device);
// From a row of either.
Profile ProfileOf(const SqlRow& row);
// From the rows of the second. Refuses with BAD_TOKEN, and says if the token has been retired.
absl::StatusOr<Profile> ProfileOfDevice(const SqlRows& rows);
void WriteProfile(const Profile& profile, v1::Profile& out);
// As Directory::find_players.
absl::StatusOr<Profiles> FindPlayers(SqlConnection& sql, std::span<const PlayerId> ids);

SqlStatement ForgetOldRetiredDevices(absl::Time now);

// A condition that the player is there, and is not being erased. It also locks their row, which
// every write about them does first, so that such writes take turns.
SqlStatement PlayerIsThere(const PlayerId& player);
// If the last condition held: stops all the player's tokens and codes, and leaves the rest to
// their job.
SqlStatements BeginErasureIfHeld(const PlayerId& player, absl::Time now);

}  // namespace tictactoe::service
