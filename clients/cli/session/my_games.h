// The games that this user has made or joined on a server.
#pragma once

#include <string>
#include <vector>

#include "tictactoe/client/client.h"

namespace tictactoe::cli {

// Newest first.
absl::StatusOr<std::vector<v1::Game>> MyGames(client::Client& client, const std::string& server);

// The whole id, given that, a link to the game, or the start of the id of one of MyGames or,
// failing those, of a game with a saved seat.
absl::StatusOr<std::string> CompleteId(client::Client& client, const std::string& server,
                                       const std::string& text);

// The id of the unfinished game that changed last, of those in which this user has a seat.
absl::StatusOr<std::string> LatestUnfinished(client::Client& client, const std::string& server);

}  // namespace tictactoe::cli
