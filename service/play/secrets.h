// Tokens, invitations and their verifiers. Stored games depend on every byte of this derivation.
#pragma once

#include <string>
#include <string_view>

#include "service/game/game.h"

namespace tictactoe::service {

// Both come from the system's secure source.
GameId NewGameId();
std::string NewToken();

// An id that follows from `id`, and does not give it away. `purpose` has under 16 characters.
GameId DeriveId(const GameId& id, std::string_view purpose);
// Follows from `key` and any `text`, and gives neither away.
GameId IdFrom(const Verifier& key, std::string_view text);
// The empty name is the public room's.
GameId RoomIdOf(std::string_view name);
// What the games of a room, a challenge or a tournament are filed under. No token is its owner's.
Verifier OwnerOfVenue(const GameId& venue);
// A tournament's venue is not its id, or a room's or a challenge's id could be passed off as one.
inline GameId VenueOfTournament(const GameId& id) { return DeriveId(id, "games"); }
// Follows from `id` alone, so that two players who ask at once make one game.
GameId RematchIdOf(const GameId& id);

// Refuses a token, chosen by a caller, that is not 16 to 256 printable ASCII characters.
absl::Status CheckChosenToken(absl::string_view field, std::string_view token);

// Of a seat's token or invitation. The id is its salt.
Verifier VerifierOf(const GameId& id, std::string_view secret);
// The same, with the salt that `game` uses: for a rematch, the id of the first game of its chain.
Verifier VerifierOf(const Game& game, std::string_view secret);

// Derives a game's secrets from its owner's token, so that any replica can answer a repeated
// CreateGame with the same ones, although none is stored and the replicas share no key.
class Owner {
 public:
  explicit Owner(std::string_view token);

  // What the owner's games are filed under.
  Verifier key() const;
  // The token of a seat or, for an open one, its invitation. A bot's seat has neither.
  std::string SeatSecret(const GameId& id, const Seat& seat, Mark mark) const;
  // A rematch's token, if it is the one that the first game dealt. Otherwise empty.
  std::string RematchToken(const Game& rematch, Mark mark) const;

 private:
  Verifier root_;  // Never stored.
};

}  // namespace tictactoe::service
