// Every rule of a match, as one pure function.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "service/game/game.h"

namespace tictactoe::service {

struct MakeMove {
  std::variant<Verifier, Mark> mover;  // A caller's token, or the seat of one of the server's bots.
  int board = 0;
  int cell = 0;
  int move_number = 0;  // 0 is unchecked.
};

struct Join {
  Verifier invitation;
  Guest guest;
  Verifier token_as_owner;  // The guest's token taken as an owner token, which it must not be.
};

struct Resign {
  Verifier token;
};

// Ends the game if its clock has run out.
struct CheckClock {};

using Command = std::variant<MakeMove, Join, Resign, CheckClock>;

// A repeat has no next version and an OK answer. A late move has both a next version, the timeout,
// and a refusal.
struct Decision {
  // What the caller is told, once the game stands as `game`.
  absl::StatusOr<GamePtr> Answer(GamePtr game) const {
    if (!answer.ok()) return answer;
    return game;
  }

  absl::Status answer;
  std::optional<Game> next = {};  // To commit before answering.
};

// Judges a command that arrived at `now`.
Decision Decide(const Game& game, const Command& command, absl::Time now);

// The seat that `token` plays, and the seat that `invitation` is for.
std::optional<Mark> SeatOfToken(const Game& game, const Verifier& token);
std::optional<Mark> SeatOfInvitation(const Game& game, const Verifier& invitation);

}  // namespace tictactoe::service
