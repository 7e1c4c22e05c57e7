#include "service/sql/schema.h"

#include <condition_variable>
#include <map>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "service/ops/log.h"
#include "service/sql/tables.h"

namespace tictactoe::service {
namespace {

// Says every two seconds which step is running, for as long as the returned thread exists.
std::jthread ReportProgress(std::string step) {
  return std::jthread([step = std::move(step), start = absl::Now()](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    const auto stopped = [&stop] { return stop.stop_requested(); };
    while (!pause.wait_for(lock, stop, std::chrono::seconds(2), stopped) && !stopped()) {
      const int64_t seconds = absl::ToInt64Seconds(absl::Now() - start);
      Log(Level::kInfo, "migrating", {{"step", step}, {"seconds", absl::StrCat(seconds)}});
    }
  });
}

absl::StatusOr<std::set<int64_t>> StepsTaken(SqlConnection& sql) {
  if (sql.is_postgres()) {
    const std::jthread progress = ReportProgress("another replica's");
    RETURN_IF_ERROR(sql.Query({"SELECT pg_advisory_xact_lock(1953789031)"}).status());
  }
  ASSIGN_OR_RETURN(const int64_t version, ReadSchemaVersion(sql));
  ASSIGN_OR_RETURN(const std::set<std::string> tables, ListTables(sql));
  if (!tables.contains("migrations")) {
    RETURN_IF_ERROR(sql.Write({"CREATE TABLE migrations (step bigint PRIMARY KEY)"}).status());
  }
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query({"SELECT step FROM migrations"}));
  std::set<int64_t> steps;
  for (const SqlRow& row : rows) steps.insert(IntegerOf(row[0]));
  if (version > 0) steps.insert(1);  // The first releases did not note it.
  return steps;
}

}  // namespace

void Findings::Add(const std::string& table, std::string_view fault,
                   std::initializer_list<std::pair<std::string_view, std::string>> details) {
  ++faults;
  damaged_tables.insert(table);
  Log(Level::kError, fault, details);
}

absl::StatusOr<int64_t> ReadSchemaVersion(SqlConnection& sql) {
  if (sql.is_postgres()) {
    ASSIGN_OR_RETURN(const std::set<std::string> tables, ListTables(sql));
    if (!tables.contains("tictactoe_schema")) return 0;
  }
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query({sql.is_postgres() ? "SELECT max(version) FROM tictactoe_schema"
                                                : "SELECT * FROM pragma_user_version"}));
  const int64_t version = IntegerOf(rows[0][0]);
  if (version <= kSchemaVersion) return version;
  return absl::FailedPreconditionError(absl::StrCat("a newer server wrote it (format ", version,
                                                    "; this one reads ", kSchemaVersion, ")"));
}

absl::Status Migrate(SqlConnection& sql, const Schemas& schemas) {
  std::map<int64_t, Migration> steps;
  for (const Schema& schema : schemas) {
    for (const Migration& migration : schema.migrations) {
      if (steps.emplace(migration.step, migration).second) continue;
      return absl::InternalError(absl::StrCat("two migrations are step ", migration.step));
    }
  }
  RETURN_IF_ERROR(sql.BeginLong(SqlConnection::kWrite));
  ASSIGN_OR_RETURN(const std::set<int64_t> taken, StepsTaken(sql));
  for (const int64_t step : taken) steps.erase(step);
  for (int done = 0; const auto& [step, migration] : steps) {
    const std::jthread progress = ReportProgress(absl::StrCat(++done, " of ", steps.size()));
    const bool differs = sql.is_postgres() && !migration.postgres_script.empty();
    const SqlStatements statements = {
        {.text = std::string(differs ? migration.postgres_script : migration.script),
         .kind = SqlStatement::kScript},
        {"INSERT INTO migrations VALUES ($1)", {step}}};
    RETURN_IF_ERROR(sql.Transact(SqlConnection::kWrite, statements).status());
  }
  return sql.EndLong();
}

}  // namespace tictactoe::service
