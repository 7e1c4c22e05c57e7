#include "service/store/backends/postgres.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "service/store/backends/libpq.h"
#include "service/store/migrations.h"

namespace tictactoe::service {
namespace {

constexpr absl::string_view kFirstStep = R"sql(
  PERFORM pg_advisory_xact_lock(1953789031);
  IF NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'tictactoe_schema') THEN
    $0
  END IF;
  IF (SELECT max(version) FROM tictactoe_schema) > $1 THEN RETURN; END IF;
)sql";

constexpr absl::string_view kLaterStep = R"sql(
  IF NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'migrations') THEN
    CREATE TABLE migrations (step bigint PRIMARY KEY);
  END IF;
  IF NOT EXISTS (SELECT FROM migrations WHERE step = $1) THEN
    $0
    INSERT INTO migrations VALUES ($1);
  END IF;
)sql";

// One statement that runs each step which the database lacks.
std::string MigrationScript() {
  std::string steps =
      absl::Substitute(kFirstStep, std::string(Migrations().front().postgres), kSchemaVersion);
  for (size_t step = 2; step <= Migrations().size(); ++step) {
    steps += absl::Substitute(kLaterStep, std::string(Migrations()[step - 1].postgres), step);
  }
  return absl::StrCat("DO $schema$ BEGIN", steps, "END $schema$");
}

}  // namespace

absl::StatusOr<Backend> OpenPostgres(const std::string& url, int writers, Purpose purpose) {
  auto first = std::make_unique<PostgresConnection>(url);
  const std::string script = purpose == Purpose::kInspect ? "SELECT" : MigrationScript();
  const std::array<SqlStatement, 2> statements = {
      {{script}, {"SELECT max(version) FROM tictactoe_schema"}}};
  ASSIGN_OR_RETURN(const auto results, first->Transact(SqlConnection::kRead, statements));
  if (results[1].rows[0][0] != SqlValue(kSchemaVersion)) {
    return absl::FailedPreconditionError(
        absl::StrCat("a newer server wrote it (this one reads format ", kSchemaVersion, ")"));
  }
  const auto connect = [&] { return SqlDatabase(std::make_unique<PostgresConnection>(url)); };
  const auto tables = std::make_shared<PostgresConnection>(url);
  Backend backend = {.reader = SqlDatabase(std::move(first)),
                     .lister = SqlDatabase(tables),
                     .shared = true,
                     .tables = tables};
  for (int i = 0; i < writers; ++i) backend.writers.push_back(connect());
  return backend;
}

}  // namespace tictactoe::service
