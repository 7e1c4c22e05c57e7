#include "service/ratings/tables.h"

#include "absl/strings/str_cat.h"
#include "service/api/convert.h"

namespace tictactoe::service {
namespace {

// A rated game's `score` is in half points. Its last three columns are NULL until it has counted.
constexpr std::string_view kRatingTables = R"sql(
  CREATE TABLE ratings (
    player bytea NOT NULL, variant bigint NOT NULL, engine bigint NOT NULL, value bigint NOT NULL,
    deviation bigint NOT NULL, volatility bigint NOT NULL, games bigint NOT NULL,
    PRIMARY KEY (player, variant));
  CREATE INDEX ratings_by_value ON ratings (variant, engine, value, player);
  CREATE TABLE rated_games (
    game bytea NOT NULL, player bytea NOT NULL, variant bigint NOT NULL, ended bigint NOT NULL,
    score bigint NOT NULL, opponent_value bigint NOT NULL, opponent_deviation bigint NOT NULL,
    number bigint, value bigint, change bigint, PRIMARY KEY (game, player));
  CREATE INDEX rated_games_by_player ON rated_games (player, variant, number);
)sql";

constexpr const char* kSelectRatings =
    "SELECT value, deviation, volatility, games, variant, player FROM ratings WHERE player";

StoredRating RatingOfRow(const SqlRow& row) {
  return {{FromBillionths(row[0]), FromBillionths(row[1]), FromBillionths(row[2])},
          static_cast<int>(IntegerOf(row[3]))};
}

}  // namespace

Schema RatingsSchema() { return {.migrations = {{11, kRatingTables}}}; }

absl::StatusOr<StoredRating> FindRating(SqlConnection& sql, const PlayerId& player,
                                        Variant variant) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query({absl::StrCat(kSelectRatings, " = $1 AND variant = $2"),
                              {player.ToBytes(), static_cast<int>(variant)}}));
  return rows.empty() ? StoredRating() : RatingOfRow(rows[0]);
}

absl::Status AddRatings(SqlConnection& sql, Profiles& profiles) {
  std::vector<PlayerId> ids;
  for (const auto& [id, profile] : profiles) ids.push_back(id);
  ASSIGN_OR_RETURN(SqlRows rows, SelectAmong(sql, kSelectRatings, ids));
  std::ranges::sort(rows, {}, [](const SqlRow& row) { return IntegerOf(row[4]); });
  for (const SqlRow& row : rows) {
    const Variant variant = IntegerOf(row[4]) == 0 ? Variant::kClassic : Variant::kUltimate;
    WriteRating(variant, RatingOfRow(row).shown(), *profiles[IdOf(row[5])].add_ratings());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Rung>> ReadLadder(SqlConnection& sql, Variant variant, bool engines,
                                             const std::optional<Rung>& from, int limit) {
  const Rung top = from.value_or(Rung{INT64_MAX});
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query(
          {"SELECT value, player FROM ratings WHERE variant = $1 AND engine = $2 "
           "AND (value, player) <= ($3, $4) ORDER BY value DESC, player DESC LIMIT $5",
           {static_cast<int>(variant), engines ? 1 : 0, top.value, top.player.ToBytes(), limit}}));
  std::vector<Rung> rungs;
  for (const SqlRow& row : rows) rungs.push_back({IntegerOf(row[0]), IdOf(row[1])});
  return rungs;
}

SqlStatements ForgetRating(const PlayerId& player, Variant variant) {
  const SqlRow whose = {player.ToBytes(), static_cast<int>(variant)};
  return {{"DELETE FROM rated_games WHERE player = $1 AND variant = $2", whose},
          {"DELETE FROM ratings WHERE player = $1 AND variant = $2", whose}};
}

}  // namespace tictactoe::service
