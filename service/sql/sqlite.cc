#include "service/sql/sqlite.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "service/sql/schema.h"
#include "service/sql/sqlite_files.h"
#include "service/sql/sqlite_page_wiper.h"

namespace tictactoe::service {
namespace {

// A larger file gets only a check of its tables' ends at start-up, which must not grow with them.
constexpr int64_t kMaxBytesToCheck = 16 << 20;

absl::Status StatusOf(const SQLite::Exception& error) {
  if (error.getErrorCode() == SQLITE_CORRUPT) return absl::DataLossError(error.what());
  return absl::UnavailableError(error.what());
}

class SqliteConnection final : public SqlConnection {
 public:
  // `files` is null for a database in memory.
  SqliteConnection(const std::shared_ptr<SqliteFiles>& files, Purpose purpose)
      : files_(files),
        db_(files ? files->Uri(purpose) : ":memory:",
            (purpose == Purpose::kServe ? SQLite::OPEN_READWRITE : SQLite::OPEN_READONLY) |
                SQLite::OPEN_URI | SQLite::OPEN_NOMUTEX,
            kSqliteBusyMilliseconds) {
    // A container may have no folder in which to put temporary files.
    db_.exec("PRAGMA temp_store = MEMORY");
    const auto read_condition = [](sqlite3_context* context, int, sqlite3_value**) {
      sqlite3_result_int(context, *static_cast<bool*>(sqlite3_user_data(context)) ? 1 : 0);
    };
    db_.createFunction("condition_held", 0, /*abDeterministic=*/false, &condition_held_,
                       read_condition);
  }

  // A checkpoint would write this file's log into the one that has replaced it.
  ~SqliteConnection() override {
    if (!CheckInPlace().ok()) CheckpointOnClose(false);
  }

  // Refuses a file that is not ours to write, and only then changes it.
  absl::Status Adopt(Purpose purpose) {
    CheckpointOnClose(false);
    const bool blank = Number("SELECT count(*) FROM sqlite_schema") == 0;
    if (!blank && Number("PRAGMA application_id") != kSqliteApplicationId) {
      return absl::UnavailableError("it is another program's database");
    }
    RETURN_IF_ERROR(ReadSchemaVersion(*this).status());
    if (purpose != Purpose::kServe) return absl::OkStatus();
    RETURN_IF_ERROR(CheckIntegrity());
    CheckpointOnClose(true);
    if (Number("PRAGMA auto_vacuum") == 0) wiper_.Attach(db_.getHandle());
    db_.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON");
    db_.exec("PRAGMA journal_size_limit = 16777216");
    if (blank) db_.exec("PRAGMA application_id = " + std::to_string(kSqliteApplicationId));
    // A server that was killed can leave commits that it had not synced, which are now to be shown.
    // On a full disk they can be synced only where they are.
    if (db_.tryExec("PRAGMA wal_checkpoint(TRUNCATE)") != SQLITE_OK) {
      RETURN_IF_ERROR(files_->SyncLog());
    }
    files_->BeginServing();
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<SqlResult>> Transact(
      Access access, std::span<const SqlStatement> statements) override {
    const std::scoped_lock lock(mutex_);
    if (access != kRead) RETURN_IF_ERROR(CheckInPlace());
    try {
      // An error can end the long transaction, and what follows must not be committed by itself.
      if (in_long_write_ && !InTransaction()) return absl::UnavailableError("it was rolled back");
      const bool whole = !InTransaction();
      if (whole) Run({access != kRead ? "BEGIN IMMEDIATE" : "BEGIN"});
      std::vector<SqlResult> results;
      results.reserve(statements.size());
      for (const SqlStatement& statement : statements) results.push_back(Run(statement));
      if (whole) Run({"COMMIT"});
      if (access != kRead) RETURN_IF_ERROR(CheckInPlace());
      return results;
    } catch (const SQLite::Exception& error) {
      prepared_.clear();
      if (!in_long_read_) db_.tryExec("ROLLBACK");  // Harmless if the error has rolled back.
      if (error.getErrorCode() == SQLITE_FULL && files_) MakeRoom();
      return StatusOf(error);
    }
  }

  absl::Status BeginLong(Access access) override {
    (access == kRead ? in_long_read_ : in_long_write_) = true;
    return Execute(access == kRead ? "BEGIN" : "BEGIN IMMEDIATE");
  }

  absl::Status EndLong() override {
    in_long_read_ = false;
    in_long_write_ = false;
    return Execute("COMMIT");
  }

  bool is_postgres() const override { return false; }

  bool HasRoom() override {
    if (!files_) return true;
    const absl::StatusOr<SqlRows> unused =
        Query({"SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"});
    return files_->HasRoom(unused.ok() ? IntegerOf((*unused)[0][0]) : 0);
  }

  // Deleting overwrites a row with zeros, but only in the log, which also has its earlier versions.
  absl::StatusOr<bool> Scrub() override {
    if (!files_) return true;
    RETURN_IF_ERROR(CheckInPlace());
    db_.setBusyTimeout(0);
    const int result = sqlite3_wal_checkpoint_v2(db_.getHandle(), nullptr,
                                                 SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
    db_.setBusyTimeout(kSqliteBusyMilliseconds);
    sqlite3_db_release_memory(db_.getHandle());  // The pages in memory have not been wiped.
    return result == SQLITE_OK;
  }

 private:
  int64_t Number(const char* query) { return db_.execAndGet(query).getInt64(); }
  bool InTransaction() const { return sqlite3_get_autocommit(db_.getHandle()) == 0; }
  absl::Status CheckInPlace() const { return files_ ? files_->CheckInPlace() : absl::OkStatus(); }

  absl::Status Execute(const char* script) {
    if (db_.tryExec(script) == SQLITE_OK) return absl::OkStatus();
    return absl::UnavailableError(db_.getErrorMsg());
  }

  absl::Status CheckIntegrity() {
    if (Number("PRAGMA page_count") * Number("PRAGMA page_size") <= kMaxBytesToCheck) {
      const bool whole = db_.execAndGet("PRAGMA quick_check(1)").getString() == "ok";
      return whole ? absl::OkStatus() : files_->Corrupt();
    }
    SQLite::Statement tables(db_, "SELECT name FROM sqlite_schema WHERE type = 'table'");
    while (tables.executeStep()) {
      db_.exec("SELECT * FROM \"" + tables.getColumn(0).getString() + "\" LIMIT 1");
    }
    return absl::OkStatus();
  }

  // After a checkpoint, the next commit writes over the log, and needs no more of the disk.
  void MakeRoom() {
    files_->ReleaseReserve();
    if (CheckInPlace().ok()) db_.tryExec("PRAGMA wal_checkpoint(PASSIVE)");
  }

  void CheckpointOnClose(bool on) {
    sqlite3_db_config(db_.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, on ? 0 : 1, nullptr);
  }

  SQLite::Statement& Prepare(const std::string& text) {
    if (const auto found = prepared_.find(text); found != prepared_.end()) return found->second;
    std::string numbered = text;
    std::ranges::replace(numbered, '$', '?');
    return prepared_.try_emplace(text, db_, numbered).first->second;
  }

  SqlResult Run(const SqlStatement& statement) {
    if (statement.kind == SqlStatement::kScript) return {.changed = db_.exec(statement.text)};
    if (statement.kind == SqlStatement::kStartOfConditions) {
      condition_held_ = true;
      return {};
    }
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
      SqlRow& row = result.rows.emplace_back(prepared.getColumnCount());
      for (int i = 0; SqlValue & value : row) {
        const SQLite::Column column = prepared.getColumn(i++);
        if (column.isInteger()) value = column.getInt64();
        if (column.isBlob() || column.isText()) value = column.getString();
      }
    }
    result.changed = db_.getChanges();
    if (statement.kind == SqlStatement::kCondition) condition_held_ = result.changed > 0;
    prepared.reset();
    return result;
  }

  const std::shared_ptr<SqliteFiles> files_;
  std::mutex mutex_;  // For the connection in memory, which threads share.
  SqlitePageWiper wiper_;
  SQLite::Database db_;
  std::unordered_map<std::string, SQLite::Statement> prepared_;
  bool condition_held_ = false;
  bool in_long_read_ = false;
  bool in_long_write_ = false;
};

// Counting allocations would take a global lock for each. This fails harmlessly after first use.
void ConfigureLibrary() {
  [[maybe_unused]] static const int once = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

}  // namespace

absl::StatusOr<Database> OpenSqlite(const std::string& path, Purpose purpose) {
  ConfigureLibrary();
  ASSIGN_OR_RETURN(const std::shared_ptr<SqliteFiles> files, SqliteFiles::Open(path, purpose));
  const auto connect = [&] { return std::make_shared<SqliteConnection>(files, purpose); };
  try {
    const auto writer = connect();
    RETURN_IF_ERROR(writer->Adopt(purpose));
    return Database{.writers = {writer}, .reader = connect(), .slow_reader = connect()};
  } catch (const SQLite::Exception& error) {
    return error.getErrorCode() == SQLITE_CORRUPT ? files->Corrupt() : StatusOf(error);
  }
}

Database OpenSqliteInMemory() {
  ConfigureLibrary();
  const auto connection = std::make_shared<SqliteConnection>(nullptr, Purpose::kServe);
  return {.writers = {connection}, .reader = connection, .slow_reader = connection};
}

}  // namespace tictactoe::service
