// The parts of Decide, each command's in the file for its subject. Only this folder includes it.
#pragma once

#include "service/game/decide.h"

namespace tictactoe::service::rulings {

// Each is given a `now` that is no earlier than the game's last event.
Decision Rule(const Game& game, const MakeMove& command, absl::Time now);
Decision Rule(const Game& game, const Join& command, absl::Time now);
Decision Rule(const Game& game, const MakeOffer& command, absl::Time now);
Decision Rule(const Game& game, const AnswerOffer& command, absl::Time now);
Decision Rule(const Game& game, const Resign& command, absl::Time now);
Decision Rule(const Game& game, const Abort& command, absl::Time now);
Decision Rule(const Game& game, const Adjudicate& command, absl::Time now);
Decision Rule(const Game& game, const JoinRematch& command, absl::Time now);
Decision Rule(const Game& game, const CheckClock& command, absl::Time now);
Decision Rule(const Game& game, const Claim& command, absl::Time now);
Decision Rule(const Game& game, const Withdraw& command, absl::Time now);

bool MayClaim(const Game& game, Mark mark);
bool MayOffer(const Game& game, Mark mark, OfferKind kind);
bool BothHaveMoved(const Game& game);

inline Decision Append(const Game& game, const Event& event, const Guest& guest = {}) {
  return {absl::OkStatus(), game.After(event, guest)};
}

// These refuse if the game is over at `now`, first ending it if its deadline has passed.
Decision RequireUnfinished(const Game& game, absl::Time now);
Decision RequirePlay(const Game& game, absl::Time now);  // Also if it has not started.

// `name` is a field of Allow.
absl::Status NotAllowed(absl::string_view name);
absl::Status StaleMoveNumber(const Game& game, int move_number);

}  // namespace tictactoe::service::rulings
