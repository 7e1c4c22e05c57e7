#include "service/store/tombstones.h"

#include "service/store/encoding.h"

namespace tictactoe::service {

GamePtr Tombstone::ForWatchers(absl::Time now) const {
  if (!game || hidden || now >= game->update_time() + kTombstoneLife) return nullptr;
  return std::make_shared<Game>(game->WithoutNamesOrLabels());
}

absl::StatusOr<std::optional<Tombstone>> LoadTombstone(SqlConnection& sql, const GameId& id) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({"SELECT data, hidden FROM tombstones WHERE id = $1", {id.ToBytes()}}));
  if (rows.empty()) return std::optional<Tombstone>();
  const absl::StatusOr<GamePtr> game = DecodeGame(BlobOf(rows[0][0]));
  if (!absl::IsDataLoss(game.status())) RETURN_IF_ERROR(game.status());
  return std::optional(Tombstone{game.value_or(nullptr), IntegerOf(rows[0][1]) != 0});
}

std::optional<SqlStatement> Bury(const Game& game, absl::Time now, bool hidden) {
  const bool in_feed = game.settings().feed;
  const absl::Time kept_until = game.update_time() + kTombstoneLife;
  if (!in_feed && now >= kept_until) return std::nullopt;
  return SqlStatement{
      "INSERT INTO tombstones (id, kept_until, data, hidden) SELECT $1, $2, $3, $4 "
      "WHERE condition_held() ON CONFLICT DO NOTHING",
      {game.id().ToBytes(), in_feed ? SqlValue(INT64_MAX) : TimeOrNull(kept_until),
       EncodeGame(in_feed ? game.WithoutPlayers() : game.WithoutNamesOrLabels()), hidden ? 1 : 0}};
}

absl::Status HideTombstones(SqlConnection& sql, std::span<const GameId> ids) {
  SqlStatements statements;
  for (const GameId& id : ids) {
    statements.push_back({"UPDATE tombstones SET hidden = 1 WHERE id = $1", {id.ToBytes()}});
  }
  return sql.Transact(SqlConnection::kWrite, statements).status();
}

absl::StatusOr<std::vector<GameId>> FindTombstones(SqlConnection& sql,
                                                   std::span<const GameId> ids) {
  ASSIGN_OR_RETURN(const SqlRows rows, SelectAmong(sql, "SELECT id FROM tombstones WHERE id", ids));
  std::vector<GameId> found;
  for (const SqlRow& row : rows) found.push_back(IdOf(row[0]));
  return found;
}

absl::StatusOr<int64_t> PurgeTombstones(SqlConnection& sql, absl::Time now) {
  ASSIGN_OR_RETURN(const SqlResult purged,
                   sql.Write({"DELETE FROM tombstones WHERE id IN (SELECT id FROM tombstones "
                              "WHERE kept_until < $1 ORDER BY kept_until LIMIT $2" +
                                  sql.skip_locked() + ")",
                              {TimeOrNull(now), kTombstonesPerPurge}}));
  return purged.changed;
}

}  // namespace tictactoe::service
