// All that games know of players: whose a token is, and how they are rated. Features supply the
// answers, and without them no token is anybody's and no game is rated.
#pragma once

#include <functional>

#include "service/base/call.h"
#include "service/base/task.h"
#include "service/game/decide.h"
#include "service/play/secrets.h"
#include "service/store/notice_log.h"

namespace tictactoe::service {

struct Identity {
  PlayerId id;
  std::string name;
};

// Changes when any of the player's tokens stops working.
inline TopicId DevicesTopic(const PlayerId& player) { return DeriveId(player, "devices"); }

class Roster {
 public:
  enum Age : uint8_t {
    kRecent,   // The answer may be up to a second old.
    kCurrent,  // It is read from the store.
  };
  using Lookup = std::function<Task<absl::StatusOr<Identity>>(const Call&, std::string_view, Age)>;

  using Rater =
      std::function<Task<absl::StatusOr<std::array<Rating, 2>>>(const Call&, const Game&)>;

  // Only before the first call.
  void SetLookup(Lookup lookup) { lookup_ = std::move(lookup); }
  void SetRater(Rater rater) { rater_ = std::move(rater); }

  bool rates() const { return rater_ != nullptr; }

  // Gives a game that needs them its seats' present ratings.
  Task<absl::Status> GiveRatings(const Call& call, Game& game) const {
    if (!game.needs_ratings() || !rates()) co_return absl::OkStatus();
    CO_ASSIGN_OR_RETURN(const auto ratings, co_await rater_(call, game));
    game = game.WithRatings(ratings);
    co_return absl::OkStatus();
  }

  // Refuses with BAD_TOKEN if it is no player's, and can fail as the store does.
  Task<absl::StatusOr<Identity>> Identify(const Call& call, std::string_view token,
                                          Age age = kRecent) const {
    return lookup_(call, token, age);
  }

  // What `game` would know `token` by, whether it is a seat's own or a player's.
  Task<absl::StatusOr<Verifier>> Recognize(const Call& call, const Game& game,
                                           std::string_view token) const {
    const Verifier own = VerifierOf(game, token);
    if (!game.has_players() || SeatOfToken(game, own)) co_return own;
    const absl::StatusOr<Identity> player = co_await Identify(call, token);
    if (absl::IsPermissionDenied(player.status())) co_return own;
    CO_RETURN_IF_ERROR(player.status());
    co_return Verifier::OfPlayer(player->id);
  }

 private:
  static Task<absl::StatusOr<Identity>> Nobody(const Call& /*call*/, std::string_view /*token*/,
                                               Age /*age*/) {
    co_return NotAPlayerToken();
  }

  Lookup lookup_ = Nobody;
  Rater rater_;
};

}  // namespace tictactoe::service
