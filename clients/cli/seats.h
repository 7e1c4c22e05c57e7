// Getting seats, and finding them again. Each secret is saved before the call that needs it.
#pragma once

#include <map>
#include <string>

#include "tictactoe/client/client.h"

namespace tictactoe::cli {

// A game, and this user's place in it.
struct Seats {
  v1::Game game;
  std::map<v1::Mark, std::string> tokens;
  std::string join_code;  // For the friend who is to take the open seat.
};

// This user's owner token for `server`. Each server has its own, so that none can use another's.
absl::StatusOr<std::string> OwnerToken(const std::string& server);

absl::StatusOr<Seats> CreateSeats(client::Client& client, const std::string& server,
                                  v1::CreateGameRequest request);
absl::StatusOr<Seats> JoinSeat(client::Client& client, const std::string& code,
                               const std::string& name);
absl::StatusOr<Seats> FindSeats(client::Client& client, const std::string& server,
                                const std::string& id);
// Takes each of `seats` into the rematch of their finished game.
absl::StatusOr<Seats> RematchSeats(client::Client& client, const Seats& seats);
void ForgetSeats(const std::string& id);

}  // namespace tictactoe::cli
