// The table `ratings`, with a row for each player and variant, and `rated_games`, with one for each
// player's side of each rated game. That is written in the commit that ends the game, and has all
// that counting needs, so the game itself may go.
#pragma once

#include <optional>

#include "service/api/directory.h"
#include "service/game/glicko.h"
#include "service/sql/fractions.h"
#include "service/store/games.h"

namespace tictactoe::service {

Schema RatingsSchema();

struct StoredRating {
  Strength strength;
  int games = 0;  // 0 if there is no row.

  Rating shown() const { return {strength.value, strength.deviation, games}; }
};

absl::StatusOr<StoredRating> FindRating(SqlConnection& sql, const PlayerId& player,
                                        Variant variant);
// As Directory::add_ratings.
absl::Status AddRatings(SqlConnection& sql, Profiles& profiles);

// A place on a ladder, where greater comes first.
struct Rung {
  int64_t value;
  PlayerId player;
};

absl::StatusOr<std::vector<Rung>> ReadLadder(SqlConnection& sql, Variant variant, bool engines,
                                             const std::optional<Rung>& from, int limit);

// It takes the games that have yet to count too, so that none brings the rating back.
SqlStatements ForgetRating(const PlayerId& player, Variant variant);

}  // namespace tictactoe::service
