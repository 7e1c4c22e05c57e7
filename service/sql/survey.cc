#include "service/sql/survey.h"

#include "service/sql/tables.h"

namespace tictactoe::service {
namespace {

// Notes damage, and passes any other error on.
absl::Status NoteDamage(const absl::Status& status, const std::string& table, Findings& findings) {
  if (!absl::IsDataLoss(status)) return status;
  findings.Add(table, "a table cannot be read whole",
               {{"table", table}, {"cause", std::string(status.message())}});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Findings> CheckDatabase(SqlConnection& sql, const Schemas& schemas) {
  RETURN_IF_ERROR(sql.BeginLong(SqlConnection::kRead));
  Findings findings;
  ASSIGN_OR_RETURN(const int64_t version, ReadSchemaVersion(sql));
  if (version == 0) return absl::FailedPreconditionError("it is not a store of games");
  ASSIGN_OR_RETURN(findings.tables, ListTables(sql));
  for (const std::string& table : findings.tables) {
    RETURN_IF_ERROR(NoteDamage(CheckTable(sql, table), table, findings));
  }
  for (const Schema& schema : schemas) {
    if (!schema.check) continue;
    const absl::Status status = schema.check(sql, findings);
    // A part's check can stumble on damage that has been named already.
    if (!absl::IsDataLoss(status) || findings.faults == 0) RETURN_IF_ERROR(status);
  }
  return findings;
}

absl::StatusOr<Findings> CopyDatabase(SqlConnection& from, SqlConnection& to,
                                      const Schemas& schemas,
                                      const std::function<absl::Status()>& before_commit) {
  ASSIGN_OR_RETURN(Findings findings, CheckDatabase(from, schemas));
  RETURN_IF_ERROR(to.BeginLong(SqlConnection::kWrite));
  std::set<std::string> plain_tables = findings.tables;
  plain_tables.erase("migrations");
  plain_tables.erase("tictactoe_schema");
  for (const Schema& schema : schemas) {
    for (const std::string& table : schema.special_tables) plain_tables.erase(table);
  }
  for (const std::string& table : plain_tables) {
    RETURN_IF_ERROR(NoteDamage(CopyTable(from, to, table), table, findings));
  }
  for (const Schema& schema : schemas) {
    if (schema.copy) RETURN_IF_ERROR(schema.copy(from, to, findings));
  }
  RETURN_IF_ERROR(before_commit());
  RETURN_IF_ERROR(to.EndLong());
  return findings;
}

}  // namespace tictactoe::service
