// The secrets in requests and responses.
#pragma once

#include <string>

#include "service/game/refusal.h"
#include "service/play/secrets.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

// For a call that must name an owner.
inline absl::Status CheckOwnerToken(const std::string& token) {
  if (token.empty()) {
    return Refuse(Reason::kBadToken, "Send the owner_token that the games were made with.");
  }
  return token.size() > 256 ? CheckChosenToken("owner_token", token) : absl::OkStatus();
}

inline absl::StatusOr<std::string> ChosenOrNewToken(absl::string_view field,
                                                    const std::string& chosen) {
  if (chosen.empty()) return NewToken();
  RETURN_IF_ERROR(CheckChosenToken(field, chosen));
  return chosen;
}

inline absl::Status CheckRequestId(const std::string& request_id) {
  if (request_id.size() > 128) return InvalidField("request_id", "Give at most 128 bytes.");
  return absl::OkStatus();
}

inline absl::Status CheckRequestId(const v1::CreateGameRequest& request) {
  RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  if (!request.request_id().empty() && request.owner_token().empty()) {
    return InvalidField("request_id",
                        "Send an owner_token with it: a repeat returns secrets, so it has to come "
                        "from the same owner.");
  }
  return absl::OkStatus();
}

// Each seat's token or, for an open seat, its invitation. A player's seat has neither.
template <typename Response>
void WriteSeatSecrets(const Game& game, const Owner& owner, Response& out) {
  if (game.setup().origin) {
    out.set_x_token(owner.RematchToken(game, Mark::kX));
    out.set_o_token(owner.RematchToken(game, Mark::kO));
    return;
  }
  const Seat& x = game.seat(Mark::kX);
  const Seat& o = game.seat(Mark::kO);
  std::string* x_secret = x.open ? out.mutable_x_invitation() : out.mutable_x_token();
  std::string* o_secret = o.open ? out.mutable_o_invitation() : out.mutable_o_token();
  const std::array<Verifier, 2>& dealt = game.setup().seat_secrets;
  if (!dealt[0].is_a_players()) *x_secret = owner.SeatSecret(game.id(), x, Mark::kX);
  if (!dealt[1].is_a_players()) *o_secret = owner.SeatSecret(game.id(), o, Mark::kO);
}

}  // namespace tictactoe::service
