// Makes, finds, renames and signs out players.
#pragma once

#include "service/players/tables.h"
#include "service/players/token_cache.h"
#include "service/watch/notices.h"

namespace tictactoe::service {

// Whom a write is about, and by what right.
struct Actor {
  PlayerId player;
  std::optional<std::string> device;  // The hash of the token that was shown. Nothing for an admin.
};

// Each method can also fail as the store does. A `device` is the hash of a token.
class Accounts {
 public:
  struct NamePlace {
    std::string name_key;
    PlayerId id;
  };
  struct NamePage {
    std::vector<Profile> profiles;
    std::optional<NamePlace> next;
  };

  Accounts(const Clock& clock, Store& store, Notices& notices, const Directory& directory)
      : store_(store), notices_(notices), directory_(directory), cache_(clock) {}

  // For a device that has a player already, gives that one.
  Task<absl::StatusOr<Profile>> Create(const Call& call, const std::string& device,
                                       const Profile& profile);

  // Refuses with PLAYER_NOT_FOUND.
  Task<absl::StatusOr<Profile>> Find(const Call& call, const PlayerId& player);
  // These two refuse with BAD_TOKEN.
  Task<absl::StatusOr<Profile>> FindByDevice(const Call& call, const std::string& device);
  Task<absl::StatusOr<Identity>> Identify(const Call& call, std::string_view token,
                                          Roster::Age age);
  Task<absl::StatusOr<NamePage>> List(const Call& call, const std::string& name_prefix,
                                      const std::optional<NamePlace>& from, int size);

  // Writes the profile, with its ratings.
  Task<absl::Status> Describe(const Call& call, const Profile& profile, v1::Profile& out);
  // Has whatever other features show of the player's name read again.
  Task<absl::Status> AnnounceName(const Call& call, const PlayerId& player);

  // An admin's new name is also written into the player's games, by their job.
  Task<absl::StatusOr<Profile>> Rename(const Call& call, const Actor& actor,
                                       const std::string& name);
  Task<absl::Status> SignOut(const Call& call, const Actor& actor, bool other_devices);
  // Empty turns Web Push off for the actor's device.
  Task<absl::Status> SetEndpoint(const Call& call, const Actor& actor, const std::string& endpoint);
  Task<absl::Status> Delete(const Call& call, const Actor& actor);

  // Runs `statements` in one transaction, in which condition_held() at first says that the actor
  // still has the right. Refuses if they have not. Gives the results of `statements` alone.
  Task<absl::StatusOr<std::vector<SqlResult>>> WriteAs(const Call& call, const Actor& actor,
                                                       SqlStatements statements,
                                                       std::vector<TopicId> topics = {});

 private:
  Task<absl::StatusOr<SqlRows>> Read(const Call& call, SqlStatement query);

  Store& store_;
  Notices& notices_;
  const Directory& directory_;
  TokenCache cache_;
};

}  // namespace tictactoe::service
