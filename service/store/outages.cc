#include "service/store/outages.h"

#include "service/store/games.h"

namespace tictactoe::service {
namespace {

constexpr std::string_view kRefusedCallsTable = R"sql(
  CREATE TABLE refused_calls (game bytea PRIMARY KEY, first_at bigint NOT NULL, last_at bigint NOT NULL);
)sql";

// So that the time which the move itself takes is forgiven.
absl::Status CopyLastCheckIn(SqlConnection& from, SqlConnection& to, Findings& findings) {
  if (!findings.tables.contains("heartbeat") || findings.damaged_tables.contains("heartbeat")) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const SqlRows rows, from.Query({"SELECT max(at) FROM heartbeat"}));
  return to
      .Write({"UPDATE heartbeat SET at = CASE WHEN at > $1 THEN at ELSE coalesce($1, at) END",
              rows[0]})
      .status();
}

absl::Status CheckHeartbeat(SqlConnection& sql, Findings& findings) {
  if (!findings.tables.contains("heartbeat")) return absl::OkStatus();
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query({"SELECT at FROM heartbeat WHERE id = 1"}));
  if (rows.empty()) findings.Add("heartbeat", "the table heartbeat has lost its row");
  return absl::OkStatus();
}

}  // namespace

Schema OutagesSchema() {
  return {.migrations = {{7, kRefusedCallsTable}},
          .check = CheckHeartbeat,
          .special_tables = {"heartbeat", "refused_calls"},
          .copy = CopyLastCheckIn};
}

absl::StatusOr<CheckInResult> CommitCheckIn(SqlConnection& sql, const CheckIn& check_in) {
  const absl::Time now = check_in.now;
  const SqlValue too_far_ahead = TimeOrNull(now + Outage::kGreatestSkew);
  SqlStatements statements = {
      // Takes the row's lock, so that replicas check in one at a time.
      {"UPDATE heartbeat SET at = at WHERE id = 1 RETURNING at"},
      {"INSERT INTO outages (began, ended) SELECT at, $1 FROM heartbeat WHERE id = 1 "
       "AND at <= $2 ON CONFLICT DO NOTHING",
       {TimeOrNull(now), TimeOrNull(now - check_in.shortest_gap)}},
      {"UPDATE heartbeat SET at = CASE WHEN at > $1 AND at <= $2 THEN at ELSE $1 END WHERE id = 1",
       {TimeOrNull(now), too_far_ahead}},
      {"DELETE FROM outages WHERE ended < $1", {TimeOrNull(now - Outage::kRemembered)}},
      {"DELETE FROM outages WHERE ended > $1", {too_far_ahead}}};
  for (const auto& [id, refusals] : check_in.refusals) {
    statements.push_back(
        {"INSERT INTO refused_calls (game, first_at, last_at) VALUES ($1, $2, $3) "
         "ON CONFLICT (game) DO UPDATE SET "
         "first_at = CASE WHEN refused_calls.first_at < $2 THEN refused_calls.first_at ELSE $2 "
         "END, "
         "last_at = CASE WHEN refused_calls.last_at > $3 THEN refused_calls.last_at ELSE $3 END",
         {id.ToBytes(), TimeOrNull(refusals.first), TimeOrNull(refusals.last)}});
  }
  // Refusals that ran into an outage have lasted as long as it has.
  statements.push_back(
      {"UPDATE refused_calls SET last_at = $1 "
       "WHERE last_at > (SELECT began - $2 FROM outages WHERE ended = $1)",
       {TimeOrNull(now), absl::ToInt64Microseconds(Refusals::kRemembered)}});
  statements.push_back({"DELETE FROM refused_calls WHERE last_at < $1 OR last_at > $2",
                        {TimeOrNull(now - Refusals::kRemembered), too_far_ahead}});
  statements.push_back({"SELECT began, ended FROM outages WHERE ended > $1 ORDER BY ended",
                        {TimeOrNull(check_in.since)}});
  statements.push_back({"SELECT game, first_at, last_at FROM refused_calls"});
  ASSIGN_OR_RETURN(const auto results, sql.Transact(SqlConnection::kWrite, statements));

  const SqlRows& before = results.front().rows;
  CheckInResult result = {.clock_went_back = !before.empty() && before[0][0] > too_far_ahead};
  for (const SqlRow& row : results[results.size() - 2].rows) {
    result.outages.push_back({TimeOf(row[0]), TimeOf(row[1])});
  }
  for (const SqlRow& row : results.back().rows) {
    result.refusals[IdOf(row[0])] = {TimeOf(row[1]), TimeOf(row[2])};
  }
  return result;
}

absl::StatusOr<absl::Time> LastCheckIn(SqlConnection& sql) {
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query({"SELECT max(at) FROM heartbeat"}));
  return absl::FromUnixMicros(IntegerOf(rows[0][0]));
}

absl::StatusOr<absl::Time> LastTrustedCheckIn(SqlConnection& sql, absl::Time now) {
  ASSIGN_OR_RETURN(const absl::Time last, LastCheckIn(sql));
  ASSIGN_OR_RETURN(
      const SqlRows leaps,
      sql.Query({"SELECT began FROM outages WHERE began <= $1 AND ended > $1 AND ended > $2",
                 {TimeOrNull(now), TimeOrNull(last - absl::Hours(24))}}));
  return leaps.empty() ? last : TimeOf(leaps[0][0]);
}

}  // namespace tictactoe::service
