// The games that this user has made or joined on a server.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "clients/cli/secrets/player.h"

namespace tictactoe::cli {

struct MyGames {
  // Whether the game waits for this user alone: to move, or to answer a rematch.
  bool IsYourTurn(const v1::Game& game) const;
  // Puts those that do first, and then any that are unfinished.
  void PutYourTurnFirst();
  // "Your turn in 2 games." Empty if in none.
  std::string DescribeTurns() const;

  Player player;
  std::vector<v1::Game> games;
};

// Newest first.
absl::StatusOr<MyGames> ListMyGames(client::Client& client, const std::string& server);

// Those that this user has joined with a seat's own token, which no listing has.
absl::StatusOr<std::vector<v1::Game>> FindJoinedGames(client::Client& client,
                                                      const std::string& server,
                                                      const std::set<std::string>& except);

// Passes on each game of every page.
absl::Status ListAllGames(client::Client& client, v1::ListGamesRequest request,
                          const std::function<void(const v1::Game&)>& on_game);

// The whole id, given that, a link to the game, or the start of the id of one of MyGames or,
// failing those, of a game with a saved seat.
absl::StatusOr<std::string> CompleteId(client::Client& client, const std::string& server,
                                       const std::string& text);

// The id of the unfinished game that changed last, of those in which this user has a seat.
absl::StatusOr<std::string> LatestUnfinished(client::Client& client, const std::string& server);

}  // namespace tictactoe::cli
