// Getting seats, and finding them again. Each secret is saved before the call that needs it.
#pragma once

#include <map>
#include <set>
#include <string>

#include "clients/cli/secrets/invitation.h"
#include "clients/cli/secrets/player.h"
#include "tictactoe/client/client.h"

namespace tictactoe::cli {

// A game, and this user's place in it.
struct Seats {
  v1::Game game;
  std::map<v1::Mark, std::string> tokens;
  std::string join_code;  // For the friend who is to take the open seat.
  std::string web_url;    // The game's page, if the server has one and a seat was left open.
  // Whether the game was made with both seats here. Two friends who share an account have both too.
  bool one_keyboard = false;
  v1::Mark engine_mark = v1::MARK_UNSPECIFIED;  // The seat that --engine plays.
  std::string notice;                           // To tell the player on sitting down.
};

// This user's owner token for `server`. Each server has its own, so that none can use another's.
absl::StatusOr<std::string> OwnerToken(const std::string& server);

// Gives `seat` to the server's bot, and names it if it has no name.
void SeatBot(int level, v1::Seat& seat);

// How a seat is taken. A player's works on all their devices, and needs no secret of its own.
enum class SeatKind : uint8_t { kPlain, kPlayers };

// A game with both seats at this keyboard is always plain.
absl::StatusOr<Seats> CreateSeats(client::Client& client, const std::string& server,
                                  v1::CreateGameRequest request, SeatKind kind);
absl::StatusOr<Seats> JoinSeat(client::Client& client, const std::string& server,
                               const Invitation& invitation, const std::string& name,
                               SeatKind kind);
// If a rematch keeps a seat for this terminal's player, it is taken.
absl::StatusOr<Seats> FindSeats(client::Client& client, const std::string& server,
                                const std::string& id);
// Saves the seat that a seat link holds, and gives its side.
absl::StatusOr<v1::Mark> KeepLinkedSeat(client::Client& client, const std::string& server,
                                        const std::string& id, const std::string& token);
// Takes each of `seats` into the rematch of `parent`, which is their finished game or else a
// rematch of it that was called off before it began.
absl::StatusOr<Seats> RematchSeats(client::Client& client, const std::string& server,
                                   const Seats& seats, const v1::Game& parent);
void ForgetSeats(const std::string& id);
// Those of games that were hosted as a player. Their names would give away the games' ids.
void ForgetPlayersInvitations();

// The sides that this user holds in `game`, as `player` or by a saved seat.
std::set<v1::Mark> SidesHeld(const v1::Game& game, const Player& player);

// The ids of the games in which this user has a saved seat, on any server.
std::set<std::string> SeatedGames();
// Those that the user has joined on `server`, and so are not listed under their owner token. Seats
// that release 1.0.0 joined name no server, and are left out: an id lets anyone watch its game.
std::set<std::string> JoinedGames(const std::string& server);

}  // namespace tictactoe::cli
