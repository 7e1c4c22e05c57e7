// Every rule of a match, as one pure function.
#pragma once

#include <optional>
#include <span>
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

struct MakeOffer {
  Verifier token;
  OfferKind kind = OfferKind::kDraw;
  int move_number = 0;  // 0 is the game's.
};

struct AnswerOffer {
  Verifier token;
  int offer_version = 0;
  bool accept = false;
};

struct Abort {
  Verifier token;
};

struct Adjudicate {
  Verifier owner;
  Result result = Result::kDraw;  // Not kNone.
  bool by_admin = false;          // Who needs to be no owner, and to have no leave.
};

// What is known of a seat's being away, which is no part of the game.
struct Absence {
  // InfiniteFuture if the seat is present. Time that was lost by our fault comes before it.
  absl::Time since = absl::InfiniteFuture();
  absl::Duration allowed;  // How long it may last.
};

struct Claim {
  Verifier token;
  std::array<Absence, 2> absences = {};
};

// Takes a player who is being erased out of a game, by resigning it or else calling it off.
struct Withdraw {
  Mark mark;
};

// Takes the seat that a rematch has kept for this token.
struct JoinRematch {
  Verifier token;
};

// Ends the game if its deadline has passed.
struct CheckClock {};

using Command = std::variant<MakeMove, Join, Resign, MakeOffer, AnswerOffer, Abort, Adjudicate,
                             JoinRematch, CheckClock, Claim, Withdraw>;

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
  bool judge_again = false;       // Whether the command has yet to be judged, on `next`.
};

// Judges a command that arrived at `now`. If the game forgives outages, `outages` must hold, oldest
// first, each that began in this turn and before both `now` and the deadline.
Decision Decide(const Game& game, const Command& command, absl::Time now,
                std::span<const Outage> outages = {});

// The first version of the rematch that `token` asks for at `now`, to be stored under `rematch_id`.
absl::StatusOr<Game> DecideRematch(const Game& game, const Verifier& token,
                                   const GameId& rematch_id, absl::Time now);

// What the seat could ask for with effect, if its time has not run out.
Allow May(const Game& game, Mark mark);

// From when the game can be claimed against the seat that is to move. InfiniteFuture if it cannot.
absl::Time ClaimTime(const Game& game, const std::array<Absence, 2>& absences);

// The seat that `token` plays, and the seat that `invitation` is for.
std::optional<Mark> SeatOfToken(const Game& game, const Verifier& token);
std::optional<Mark> SeatOfInvitation(const Game& game, const Verifier& invitation);

}  // namespace tictactoe::service
