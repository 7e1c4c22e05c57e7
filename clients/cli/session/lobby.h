// The one model of a lobby that both modes show, and of which game a waiting player goes to.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tictactoe/client/client.h"

namespace tictactoe::cli {

struct LobbyRow {
  // In the order in which they are listed.
  enum Kind : uint8_t { kOwnSeek, kChallenge, kSeek, kTournament, kGame };

  Kind kind;
  std::string id;
  std::string text;
};

std::vector<LobbyRow> RowsOf(const v1::WatchLobbyResponse& lobby,
                             const v1::WatchPlayerResponse& me);
// "Nobody else is waiting. 2 games are being played."
std::string DescribeCrowd(const v1::WatchLobbyResponse& lobby, const v1::WatchPlayerResponse& me);

// The same settings as a new game's, as far as a seek has them.
v1::CreateSeekRequest SeekLike(const v1::CreateGameRequest& game, const std::string& room);

// Each of these gives the id of the game that is on, and CancelSeek an empty one if there is none.
absl::StatusOr<std::string> AcceptSeek(client::Client& client, const std::string& token,
                                       const std::string& id);
absl::StatusOr<std::string> CancelSeek(client::Client& client, const std::string& token,
                                       const std::string& id);

// A game in progress of that tournament that is not among `opened`, which it then joins. Empty if
// there is none.
std::string TakeTournamentGame(const v1::WatchPlayerResponse& me, const std::string& tournament,
                               std::set<std::string>& opened);

// "This game took your rating to 1662 (+162)." Empty unless the game has counted for that player.
std::string DescribeRatingChange(client::Client& client, const std::string& token,
                                 const v1::Game& game);

}  // namespace tictactoe::cli
