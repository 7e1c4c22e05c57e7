#include "service/store/backends/sqlite.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include <algorithm>
#include <unordered_map>

#include "absl/strings/str_cat.h"
#include "service/store/backends/sql.h"
#include "service/store/backends/sqlite_files.h"
#include "service/store/migrations.h"

namespace tictactoe::service {
namespace {

// A larger file gets only a check of its ends at start-up, which must not grow with the games.
constexpr int64_t kMaxBytesToCheck = 16 << 20;

absl::Status Failure(absl::string_view cause) { return absl::UnavailableError(cause); }

class SqliteConnection final : public SqlConnection {
 public:
  SqliteConnection(std::shared_ptr<SqliteFiles> files, Purpose purpose)
      : files_(std::move(files)),
        db_(files_->path(),
            (purpose == Purpose::kInspect ? SQLite::OPEN_READONLY : SQLite::OPEN_READWRITE) |
                SQLite::OPEN_NOMUTEX,
            kSqliteBusyMilliseconds) {
    // A container may have no folder in which to put temporary files.
    db_.exec("PRAGMA temp_store = MEMORY");
  }

  // A checkpoint would write this file's log into the one that has replaced it.
  ~SqliteConnection() override {
    if (!files_->CheckInPlace().ok()) CheckpointOnClose(false);
  }

  // Refuses a file that is not ours to write, and only then changes it.
  absl::Status Adopt(Purpose purpose) {
    CheckpointOnClose(false);
    const auto number = [&](const char* query) { return db_.execAndGet(query).getInt64(); };
    const bool blank = number("SELECT count(*) FROM sqlite_schema") == 0;
    if (!blank && number("PRAGMA application_id") != kSqliteApplicationId) {
      return Failure("it is another program's database");
    }
    if (const int64_t version = number("PRAGMA user_version"); version > kSchemaVersion) {
      return Failure(absl::StrCat("a newer server wrote it (format ", version, "; this one reads ",
                                  kSchemaVersion, ")"));
    }
    if (purpose == Purpose::kInspect) return absl::OkStatus();
    if (purpose == Purpose::kServe) RETURN_IF_ERROR(CheckIntegrity());
    CheckpointOnClose(true);
    db_.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    db_.exec("PRAGMA journal_size_limit = 16777216");
    Migrate(blank);
    // A server that was killed can leave commits that it had not synced, which are now to be shown.
    db_.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    files_->NoteLog();
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<SqlResult>> Transact(
      Access access, std::span<const SqlStatement> statements) override {
    if (access != kRead) RETURN_IF_ERROR(files_->CheckInPlace());
    try {
      Run({access != kRead ? "BEGIN IMMEDIATE" : "BEGIN"});
      std::vector<SqlResult> results;
      results.reserve(statements.size());
      for (const SqlStatement& statement : statements) results.push_back(Run(statement));
      Run({"COMMIT"});
      if (access != kRead) RETURN_IF_ERROR(files_->CheckInPlace());
      return results;
    } catch (const SQLite::Exception& error) {
      prepared_.clear();
      db_.tryExec("ROLLBACK");  // Fails harmlessly if the error has rolled back already.
      if (error.getErrorCode() == SQLITE_CORRUPT) return absl::DataLossError(error.what());
      return Failure(error.what());
    }
  }

  bool has_row_locks() const override { return false; }

 private:
  absl::Status CheckIntegrity() {
    const auto number = [&](const char* query) { return db_.execAndGet(query).getInt64(); };
    if (number("PRAGMA page_count") * number("PRAGMA page_size") > kMaxBytesToCheck) {
      db_.exec("SELECT max(rowid) FROM games; SELECT max(id) FROM games");
      db_.exec("SELECT max(name) FROM listings");
    } else if (db_.execAndGet("PRAGMA quick_check(1)").getString() != "ok") {
      return files_->Corrupt();
    }
    return absl::OkStatus();
  }

  void Migrate(bool blank) {
    db_.exec("BEGIN IMMEDIATE");
    if (blank) {
      db_.exec(std::string(Migrations().front().sqlite));
      db_.exec(absl::StrCat("PRAGMA application_id = ", kSqliteApplicationId));
      db_.exec(absl::StrCat("PRAGMA user_version = ", kSchemaVersion));
    }
    for (size_t step = 2; step <= Migrations().size(); ++step) {
      db_.exec("CREATE TABLE IF NOT EXISTS migrations (step INTEGER PRIMARY KEY)");
      const int added =
          db_.exec(absl::StrCat("INSERT OR IGNORE INTO migrations VALUES (", step, ")"));
      if (added == 1) db_.exec(std::string(Migrations()[step - 1].sqlite));
    }
    db_.exec("COMMIT");
  }

  void CheckpointOnClose(bool on) {
    sqlite3_db_config(db_.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, on ? 0 : 1, nullptr);
  }

  SQLite::Statement& Prepare(std::string_view text) {
    if (const auto found = prepared_.find(text.data()); found != prepared_.end())
      return found->second;
    std::string numbered(text);
    std::ranges::replace(numbered, '$', '?');
    return prepared_.try_emplace(text.data(), db_, numbered).first->second;
  }

  SqlResult Run(const SqlStatement& statement) {
    SQLite::Statement& prepared = Prepare(statement.text);
    for (int number = 1; const SqlValue& value : statement.parameters) {
      if (const auto* blob = std::get_if<std::string>(&value)) {
        prepared.bindNoCopy(number++, static_cast<const void*>(blob->data()),
                            static_cast<int>(blob->size()));
      } else if (const auto* integer = std::get_if<int64_t>(&value)) {
        prepared.bind(number++, *integer);
      } else {
        prepared.bind(number++);
      }
    }
    SqlResult result;
    while (prepared.executeStep()) {
      std::vector<SqlValue>& row = result.rows.emplace_back(prepared.getColumnCount());
      for (int i = 0; SqlValue & value : row) {
        const SQLite::Column column = prepared.getColumn(i++);
        if (column.isInteger()) value = column.getInt64();
        if (column.isBlob()) value = column.getString();
      }
    }
    result.changed = db_.getChanges();
    prepared.reset();
    return result;
  }

  const std::shared_ptr<SqliteFiles> files_;
  SQLite::Database db_;
  std::unordered_map<const char*, SQLite::Statement> prepared_;
};

}  // namespace

absl::StatusOr<Backend> OpenSqlite(const std::string& path, Purpose purpose) {
  // Counting allocations would take a global lock for each. This fails harmlessly after first use.
  [[maybe_unused]] static const int once = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  ASSIGN_OR_RETURN(const std::shared_ptr<SqliteFiles> files, SqliteFiles::Open(path, purpose));
  try {
    auto writer = std::make_unique<SqliteConnection>(files, purpose);
    RETURN_IF_ERROR(writer->Adopt(purpose));
    const auto tables = std::make_shared<SqliteConnection>(files, purpose);
    return Backend{.writers = {SqlDatabase(std::move(writer))},
                   .reader = SqlDatabase(std::make_shared<SqliteConnection>(files, purpose)),
                   .lister = SqlDatabase(tables),
                   .tables = tables};
  } catch (const SQLite::Exception& error) {
    return error.getErrorCode() == SQLITE_CORRUPT ? files->Corrupt() : Failure(error.what());
  }
}

}  // namespace tictactoe::service
