// The players that GameService's requests name. Each function refuses with BAD_TOKEN if a token is
// nobody's.
#pragma once

#include "service/play/game_maker.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

// Gives each seat with a `player_token` to that player, and their name if the request gave none.
Task<absl::StatusOr<SeatedPlayers>> SeatPlayers(const Call& call, const Roster& roster,
                                                const v1::CreateGameRequest& request,
                                                Settings& settings);

// Refuses a player's token as a seat's own, which signing out and erasure could not then reach.
Task<absl::Status> CheckIsNoPlayers(const Call& call, const Roster& roster,
                                    const std::string& seat_token);

// What an owner's or a player's games are listed under. Exactly one token must be given.
Task<absl::StatusOr<Verifier>> WhoseGames(const Call& call, const Roster& roster,
                                          const std::string& owner_token,
                                          const std::string& player_token);
// The same, or a tournament's.
Task<absl::StatusOr<Verifier>> WhoseGames(const Call& call, const Roster& roster,
                                          const v1::ExportGamesRequest& request);
// A player can also be named by id, which shows anyone but an admin only their public games. An
// admin who names nobody gets everyone's.
Task<absl::Status> SetWhoseGames(const Call& call, const Roster& roster,
                                 const v1::ListGamesRequest& request, ListQuery& query);

absl::Status CheckCanRate(const Roster& roster, bool rated);

}  // namespace tictactoe::service
