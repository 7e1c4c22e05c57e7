#include "service/store/due.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace tictactoe::service {
namespace {

// A claim's new due_at. $1 is the lease's end, and $2 is a whole lease ago.
constexpr const char* kLease =
    "UPDATE games SET due_at = CASE WHEN deadline < $1 AND deadline > $2 THEN deadline "
    "ELSE $1 END ";

// Rounded up by at most a thousandth of the retention and at most a minute. Most moves then leave
// it as it was, and so write no index in PostgreSQL.
absl::Time RoundedExpiry(const Game& game) {
  constexpr int64_t kMinute = 60'000'000;
  const absl::Time expiry = game.expire_time();
  if (expiry == absl::InfiniteFuture()) return expiry;
  const int64_t retention = absl::ToInt64Microseconds(game.retention());
  const int64_t step = std::clamp<int64_t>(retention / 1000, 1, kMinute);
  return absl::FromUnixMicros((absl::ToUnixMicros(expiry) + step - 1) / step * step);
}

}  // namespace

std::pair<DueKind, absl::Time> DueWork(const Game& game) {
  if (game.bot_to_move() != 0) return {DueKind::kPlay, game.update_time()};
  if (game.deadline() != absl::InfiniteFuture()) return {DueKind::kPlay, game.deadline()};
  return {DueKind::kExpire, RoundedExpiry(game)};
}

absl::StatusOr<Claimed> DueQueue::Claim(SqlConnection& sql, absl::Time now, absl::Duration lease,
                                        int limit) {
  const SqlRow ends = {TimeOrNull(now + lease), TimeOrNull(now - lease)};
  const SqlStatements statements = {
      {absl::StrCat(
           "WITH due AS MATERIALIZED (SELECT id FROM games WHERE chore = $3 AND due_at <= $4 "
           "ORDER BY due_at LIMIT $5",
           sql.skip_locked(), ") ", kLease,
           "WHERE id IN (SELECT id FROM due) RETURNING id, version, data"),
       {ends[0], ends[1], static_cast<int>(kind_), TimeOrNull(now), limit}},
      {"SELECT due_at FROM games WHERE chore = $1 AND due_at IS NOT NULL ORDER BY due_at LIMIT 1",
       {static_cast<int>(kind_)}}};
  const auto results = sql.Transact(SqlConnection::kWrite, statements);
  if (absl::IsDataLoss(results.status()) && !sql.is_postgres()) {
    return ClaimAroundCorruption(sql, now, ends, limit);
  }
  RETURN_IF_ERROR(results.status());
  Claimed claimed;
  AddClaimed((*results)[0].rows, claimed);
  for (const SqlRow& row : (*results)[1].rows) claimed.next_due = TimeOf(row[0]);
  return claimed;
}

// For SQLite, whose index names a row without reading it. The rows on a corrupt page can never be
// changed, so they stay at the front of the queue, and have to be passed over.
absl::StatusOr<Claimed> DueQueue::ClaimAroundCorruption(SqlConnection& sql, absl::Time now,
                                                        const SqlRow& lease, int limit) {
  ASSIGN_OR_RETURN(
      const SqlRows queue,
      sql.Query({"SELECT rowid, due_at FROM games WHERE chore = $1 AND due_at IS NOT NULL "
                 "ORDER BY due_at LIMIT $2",
                 {static_cast<int>(kind_), limit + std::ssize(corrupt_rows_)}}));
  const std::string claim = absl::StrCat(kLease, "WHERE rowid = $3 RETURNING id, version, data");
  Claimed claimed;
  for (const SqlRow& row : queue) {
    if (corrupt_rows_.contains(row[0])) continue;
    claimed.next_due = std::min(claimed.next_due, TimeOf(row[1]));
    if (TimeOf(row[1]) > now) break;
    const absl::StatusOr<SqlResult> result = sql.Write({claim, {lease[0], lease[1], row[0]}});
    if (absl::IsDataLoss(result.status())) {
      corrupt_rows_.insert(row[0]);
      continue;
    }
    RETURN_IF_ERROR(result.status());
    AddClaimed(result->rows, claimed);
  }
  return claimed;
}

// A game in a newer format is left to the replicas that can read it.
void DueQueue::AddClaimed(const SqlRows& rows, Claimed& claimed) const {
  for (const SqlRow& row : rows) {
    const absl::StatusOr<GamePtr> game = GameOfRow(row, retention_);
    if (game.ok()) claimed.games.push_back(*game);
    if (absl::IsDataLoss(game.status())) claimed.damaged.push_back(IdOf(row[0]));
  }
}

absl::StatusOr<std::vector<GameId>> NextGamesInPlay(SqlConnection& sql, SqlRow& place, int limit) {
  if (place.empty()) place = {0, ""};
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query({"SELECT due_at, id FROM games WHERE chore = $1 AND due_at >= $2 "
                              "AND (due_at, id) > ($2, $3) ORDER BY due_at, id LIMIT $4",
                              {static_cast<int>(DueKind::kPlay), place[0], place[1], limit}}));
  std::vector<GameId> ids;
  for (const SqlRow& row : rows) ids.push_back(IdOf(row[1]));
  if (!rows.empty()) place = rows.back();
  return ids;
}

absl::Status SetAside(SqlConnection& sql, const GameId& id, absl::Time expire_time) {
  return sql
      .Write({"UPDATE games SET chore = $2, due_at = $3, deadline = NULL WHERE id = $1",
              {id.ToBytes(), static_cast<int>(DueKind::kExpire), TimeOrNull(expire_time)}})
      .status();
}

}  // namespace tictactoe::service
