#include "service/puzzles/tables.h"

#include "service/game/glicko.h"
#include "service/sql/fractions.h"

namespace tictactoe::service {
namespace {

constexpr std::string_view kPuzzleTables = R"sql(
  CREATE TABLE puzzle_tries (
    player bytea NOT NULL, puzzle bytea NOT NULL, change bigint NOT NULL,
    PRIMARY KEY (player, puzzle));
  CREATE TABLE puzzle_ratings (
    is_player bigint NOT NULL, id bytea NOT NULL, value bigint NOT NULL, deviation bigint NOT NULL,
    volatility bigint NOT NULL, PRIMARY KEY (is_player, id));
)sql";

// The levels say something of a puzzle, so its first rating is surer than a newcomer's.
constexpr double kFirstDeviation = 200;

// A player or a puzzle.
struct Rated {
  explicit Rated(const PlayerId& player) : is_player(1), id(player.ToBytes()) {}
  explicit Rated(const Puzzle& puzzle)
      : id(puzzle.id),
        first{.value = static_cast<double>(puzzle.first_rating), .deviation = kFirstDeviation} {}

  int is_player = 0;
  std::string id;
  Strength first;
};

absl::StatusOr<Strength> FindStrength(SqlConnection& sql, const Rated& rated) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query({"SELECT value, deviation, volatility FROM puzzle_ratings "
                              "WHERE is_player = $1 AND id = $2",
                              {rated.is_player, rated.id}}));
  if (rows.empty()) return rated.first;
  const SqlRow& row = rows[0];
  return Strength{FromBillionths(row[0]), FromBillionths(row[1]), FromBillionths(row[2])};
}

Strength AfterMeeting(const Strength& one, const Strength& other, bool won) {
  const RatedResult result = {other.value, other.deviation, won ? 1.0 : 0.0};
  return AfterGames(one, {&result, 1});
}

// It adds the change, so that tries which count at once on two replicas both count.
SqlStatement RateIfHeld(const Rated& rated, const Strength& before, const Strength& after) {
  return {
      "INSERT INTO puzzle_ratings (is_player, id, value, deviation, volatility) "
      "SELECT $1, $2, $3, $4, $5 WHERE condition_held() ON CONFLICT (is_player, id) "
      "DO UPDATE SET value = puzzle_ratings.value + $6, deviation = $4, volatility = $5",
      {rated.is_player, rated.id, ToBillionths(after.value), ToBillionths(after.deviation),
       ToBillionths(after.volatility), ToBillionths(after.value - before.value)}};
}

}  // namespace

Schema PuzzlesSchema() { return {.migrations = {{14, kPuzzleTables}}}; }

absl::StatusOr<double> FindRatingOfPuzzle(SqlConnection& sql, const Puzzle& puzzle) {
  ASSIGN_OR_RETURN(const Strength strength, FindStrength(sql, Rated(puzzle)));
  return strength.value;
}

absl::StatusOr<double> FindRatingOfSolver(SqlConnection& sql, const PlayerId& player) {
  ASSIGN_OR_RETURN(const Strength strength, FindStrength(sql, Rated(player)));
  return strength.value;
}

absl::StatusOr<PuzzleRatings> FindRatingsOfPuzzles(SqlConnection& sql) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query({"SELECT id, value FROM puzzle_ratings WHERE is_player = 0"}));
  PuzzleRatings ratings;
  for (const SqlRow& row : rows) ratings.emplace(BlobOf(row[0]), FromBillionths(row[1]));
  return ratings;
}

absl::StatusOr<PuzzleIds> FindTried(SqlConnection& sql, const PlayerId& player) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({"SELECT puzzle FROM puzzle_tries WHERE player = $1", {player.ToBytes()}}));
  PuzzleIds tried;
  for (const SqlRow& row : rows) tried.emplace(BlobOf(row[0]));
  return tried;
}

absl::StatusOr<double> CountTry(SqlConnection& sql, const Directory& directory,
                                const PlayerId& player, const Puzzle& puzzle, bool solved) {
  const Rated solver(player);
  const Rated riddle(puzzle);
  ASSIGN_OR_RETURN(Profiles profiles, directory.find_players(sql, {&player, 1}));
  ASSIGN_OR_RETURN(const Strength theirs, FindStrength(sql, solver));
  ASSIGN_OR_RETURN(const Strength its, FindStrength(sql, riddle));
  const Strength after = AfterMeeting(theirs, its, solved);

  SqlStatements statements = {
      {.kind = SqlStatement::kStartOfConditions},
      directory.player_is_there(player),
      {"INSERT INTO puzzle_tries (player, puzzle, change) SELECT $1, $2, $3 "
       "WHERE condition_held() ON CONFLICT DO NOTHING",
       {solver.id, riddle.id, ToBillionths(after.value - theirs.value)},
       SqlStatement::kCondition},
      RateIfHeld(solver, theirs, after)};
  // What an engine finds says nothing of how hard a puzzle is for people.
  if (!profiles[player].engine()) {
    statements.push_back(RateIfHeld(riddle, its, AfterMeeting(its, theirs, !solved)));
  }
  if (sql.HasRoom()) RETURN_IF_ERROR(sql.Transact(SqlConnection::kWrite, statements).status());

  ASSIGN_OR_RETURN(const SqlRows first,
                   sql.Query({"SELECT change FROM puzzle_tries WHERE player = $1 AND puzzle = $2",
                              {solver.id, riddle.id}}));
  return first.empty() ? 0 : FromBillionths(first[0][0]);
}

SqlStatements ForgetSolver(const PlayerId& player) {
  return {{"DELETE FROM puzzle_tries WHERE player = $1", {player.ToBytes()}},
          {"DELETE FROM puzzle_ratings WHERE is_player = 1 AND id = $1", {player.ToBytes()}}};
}

}  // namespace tictactoe::service
