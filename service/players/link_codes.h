// The codes by which one device brings another in.
#pragma once

#include "service/players/accounts.h"

namespace tictactoe::service {

// Each method can also fail as the store does.
class LinkCodes {
 public:
  static constexpr absl::Duration kLife = absl::Minutes(10);

  // Only the random bits of `new_id`'s ids are used.
  LinkCodes(Store& store, Accounts& accounts, std::function<GameId()> new_id)
      : store_(store), accounts_(accounts), new_id_(std::move(new_id)) {}

  // Gives the code, which lasts for kLife from the call's arrival.
  Task<absl::StatusOr<std::string>> Create(const Call& call, const Actor& actor);
  // Takes the code as a person typed it. Gives the player whose device `device` now is.
  Task<absl::StatusOr<Profile>> Redeem(const Call& call, const std::string& typed,
                                       const std::string& device);

 private:
  Store& store_;
  Accounts& accounts_;
  const std::function<GameId()> new_id_;
};

}  // namespace tictactoe::service
