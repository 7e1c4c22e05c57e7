#include "service/ratings/counter.h"

namespace tictactoe::service {
namespace {

// One row of `rated_games`.
struct Side {
  std::string game;
  PlayerId player;
  Variant variant;
  RatedResult result;
};

absl::StatusOr<std::vector<Side>> FindUncountedSides(SqlConnection& sql, const std::string& game) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query({"SELECT player, variant, opponent_value, opponent_deviation, score "
                              "FROM rated_games WHERE game = $1 AND number IS NULL ORDER BY player",
                              {game}}));
  std::vector<Side> sides;
  for (const SqlRow& row : rows) {
    const double score = static_cast<double>(IntegerOf(row[4])) / 2;
    sides.push_back({.game = game,
                     .player = IdOf(row[0]),
                     .variant = IntegerOf(row[1]) == 0 ? Variant::kClassic : Variant::kUltimate,
                     .result = {FromBillionths(row[2]), FromBillionths(row[3]), score}});
  }
  return sides;
}

// They change nothing unless the side has still to count, and the rating is still `before`.
void AddCountOf(const Side& side, const StoredRating& before, bool engine,
                SqlStatements& statements) {
  const Strength after = AfterGames(before.strength, {&side.result, 1});
  const std::string player = side.player.ToBytes();
  const int64_t old_value = ToBillionths(before.strength.value);
  const int64_t value = ToBillionths(after.value);
  SqlStatement rate = {
      "UPDATE ratings SET value = $3, deviation = $4, volatility = $5, games = $6 WHERE player = "
      "$1 "
      "AND variant = $2 AND games = $6 - 1 AND value = $7 AND condition_held()",
      {player, static_cast<int>(side.variant), value, ToBillionths(after.deviation),
       ToBillionths(after.volatility), before.games + 1, old_value},
      SqlStatement::kCondition};
  if (before.games == 0) {
    rate.text =
        "INSERT INTO ratings (player, variant, value, deviation, volatility, games, engine) "
        "SELECT $1, $2, $3, $4, $5, $6, $7 WHERE condition_held() ON CONFLICT DO NOTHING";
    rate.parameters.back() = engine ? 1 : 0;
  }
  statements.push_back(
      {"UPDATE rated_games SET score = score WHERE game = $1 AND player = $2 AND number IS NULL",
       {side.game, player},
       SqlStatement::kCondition});
  statements.push_back(std::move(rate));
  statements.push_back(
      {"UPDATE rated_games SET number = $3, value = $4, change = $5 "
       "WHERE game = $1 AND player = $2 AND condition_held()",
       {side.game, player, before.games + 1, value, value - old_value}});
}

}  // namespace

bool EndsARatedGame(const Change& change) {
  return change.game().setup().ratings && change.Enters(GameState::kFinished) &&
         change.game().result() != Result::kAborted;
}

void AddRatingRiders(Change& change) {
  if (!EndsARatedGame(change)) return;
  const Game& game = change.game();
  for (const Mark mark : kMarks) {
    const std::optional<PlayerId> player = game.player(mark);
    if (!player) continue;
    int half_points = 1;
    if (game.winner()) half_points = game.winner() == mark ? 2 : 0;
    const Rating& opponent = (*game.setup().ratings)[Index(Opponent(mark))];
    change.riders.writes.push_back(
        {"INSERT INTO rated_games (game, player, variant, ended, score, opponent_value, "
         "opponent_deviation) SELECT $1, $2, $3, $4, $5, $6, $7 WHERE condition_held() "
         "ON CONFLICT DO NOTHING",
         {game.id().ToBytes(), player->ToBytes(), static_cast<int>(game.settings().rules.variant),
          TimeOrNull(game.update_time()), half_points, ToBillionths(opponent.value),
          ToBillionths(opponent.deviation)}});
  }
  change.riders.writes.push_back(LeaveJobNowIfHeld({kRatingJob, game.id().ToBytes()}));
}

// A count fails if another of the player's games has counted meanwhile, so only a look that finds
// nothing left ends the job.
Task<absl::StatusOr<absl::Time>> RatingCounter::Run(const Call& call, const Job& job) {
  const auto count = [&](SqlConnection& sql) { return Count(sql, job.key); };
  while (true) {
    CO_ASSIGN_OR_RETURN(const std::vector<TopicId> topics,
                        co_await store_.committer.Write(call, count));
    if (topics.empty()) co_return JobRunner::kDone;
    notices_.Announce(topics);
  }
}

absl::StatusOr<std::vector<TopicId>> RatingCounter::Count(SqlConnection& sql,
                                                          const std::string& game) const {
  ASSIGN_OR_RETURN(const std::vector<Side> sides, FindUncountedSides(sql, game));
  SqlStatements statements;
  std::vector<TopicId> topics;
  for (const Side& side : sides) {
    ASSIGN_OR_RETURN(Profiles profiles, directory_.find_players(sql, {&side.player, 1}));
    ASSIGN_OR_RETURN(const StoredRating before, FindRating(sql, side.player, side.variant));
    AddCountOf(side, before, profiles[side.player].engine(), statements);
    topics.push_back(PlayerTopic(side.player));
  }
  notices_.AddLog(topics, statements);
  if (!sides.empty()) RETURN_IF_ERROR(sql.Transact(SqlConnection::kWrite, statements).status());
  return topics;
}

}  // namespace tictactoe::service
