#include "service/store/backends/sqlite.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <unordered_map>

#include "absl/strings/str_cat.h"
#include "service/store/backends/sql.h"
#include "service/store/migrations.h"

namespace tictactoe::service {
namespace {

constexpr int kApplicationId = 0x74747467;  // "tttg"
constexpr int kBusyMilliseconds = 2000;
// A larger file gets only a check of its ends at start-up, which must not grow with the games.
constexpr int64_t kMaxBytesToCheck = 16 << 20;

// Closing any descriptor of a file drops SQLite's own locks on it, so this outlives the
// connections.
class Descriptor {
 public:
  Descriptor(const std::string& path, int flags)
      : fd_(open(path.c_str(), flags | O_CLOEXEC, 0600)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }
  int get() const { return fd_; }

 private:
  const int fd_;
};

absl::Status Failure(absl::string_view cause) { return absl::UnavailableError(cause); }

class SqliteConnection final : public SqlConnection {
 public:
  SqliteConnection(const std::string& path, std::shared_ptr<Descriptor> lock)
      : lock_(std::move(lock)),
        db_(path, SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX, kBusyMilliseconds) {}

  // Refuses a file that is not ours to write, and only then changes it.
  absl::Status Adopt() {
    CheckpointOnClose(false);
    const auto number = [&](const char* query) { return db_.execAndGet(query).getInt64(); };
    const bool blank = number("SELECT count(*) FROM sqlite_schema") == 0;
    if (!blank && number("PRAGMA application_id") != kApplicationId) {
      return Failure("it is another program's database");
    }
    if (const int64_t version = number("PRAGMA user_version"); version > kSchemaVersion) {
      return Failure(absl::StrCat("a newer server wrote it (format ", version, "; this one reads ",
                                  kSchemaVersion, ")"));
    }
    if (number("PRAGMA page_count") * number("PRAGMA page_size") > kMaxBytesToCheck) {
      db_.exec(
          "SELECT max(rowid) FROM games; SELECT max(id) FROM games; SELECT max(name) FROM "
          "listings");
    } else if (db_.execAndGet("PRAGMA quick_check(1)").getString() != "ok") {
      return Failure("it is corrupt");
    }
    CheckpointOnClose(true);
    db_.exec(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = "
        "16777216");
    Migrate(blank);
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<SqlResult>> Transact(
      Access access, std::span<const SqlStatement> statements) override {
    try {
      Run({access == kWrite ? "BEGIN IMMEDIATE" : "BEGIN"});
      std::vector<SqlResult> results;
      results.reserve(statements.size());
      for (const SqlStatement& statement : statements) results.push_back(Run(statement));
      Run({"COMMIT"});
      return results;
    } catch (const SQLite::Exception& error) {
      prepared_.clear();
      db_.tryExec("ROLLBACK");  // Fails harmlessly if the error has rolled back already.
      return Failure(error.what());
    }
  }

  bool has_row_locks() const override { return false; }

 private:
  void Migrate(bool blank) {
    db_.exec("BEGIN IMMEDIATE");
    if (blank) {
      db_.exec(std::string(Migrations().front().sqlite));
      db_.exec(absl::StrCat("PRAGMA application_id = ", kApplicationId));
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

  const std::shared_ptr<Descriptor> lock_;
  SQLite::Database db_;
  std::unordered_map<const char*, SQLite::Statement> prepared_;
};

// With a folder in front, SQLite cannot take the name for ":memory:" or a URI.
std::string PlainPath(const std::string& path) {
  return (std::filesystem::path(".") / path).string();
}

// Ours, and never served: a server would have put it in WAL mode.
bool IsBackup(const std::string& path) try {
  SQLite::Database file(PlainPath(path), SQLite::OPEN_READONLY);
  return file.execAndGet("PRAGMA application_id").getInt() == kApplicationId &&
         file.execAndGet("PRAGMA journal_mode").getString() != "wal";
} catch (const SQLite::Exception&) {
  return false;
}

absl::Status SyncToDisk(const std::string& path) {
  const Descriptor file(path, O_RDONLY);
  return file.get() >= 0 && fsync(file.get()) == 0 ? absl::OkStatus()
                                                   : Failure(std::strerror(errno));
}

}  // namespace

absl::StatusOr<Backend> OpenSqlite(const std::string& path) try {
  // Counting allocations would take a global lock for each. This fails harmlessly after first use.
  [[maybe_unused]] static const int once = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  const auto lock = std::make_shared<Descriptor>(path, O_RDWR | O_CREAT);
  if (lock->get() < 0) return Failure(std::strerror(errno));
  if (flock(lock->get(), LOCK_EX | LOCK_NB) != 0) {
    return Failure(errno == EWOULDBLOCK ? "another server is using it" : std::strerror(errno));
  }
  // SQLite would take a one-byte file for an empty one, and overwrite it.
  if (lseek(lock->get(), 0, SEEK_END) == 1) return Failure("file is not a database");
  auto writer = std::make_unique<SqliteConnection>(PlainPath(path), lock);
  RETURN_IF_ERROR(writer->Adopt());
  const auto connect = [&] {
    return SqlDatabase(std::make_unique<SqliteConnection>(PlainPath(path), lock));
  };
  return Backend{
      .writers = {SqlDatabase(std::move(writer))}, .reader = connect(), .lister = connect()};
} catch (const SQLite::Exception& error) {
  return Failure(error.getErrorCode() == SQLITE_CORRUPT ? "it is corrupt" : error.what());
}

absl::Status BackUpSqlite(const std::string& path, const std::string& copy) {
  if (std::error_code ignored; std::filesystem::exists(copy, ignored) && !IsBackup(copy))
    return Failure(copy + " already exists, and is not a backup");
  // Under another name until it is whole, so that an interrupted backup cannot pass for one.
  const std::string partial = PlainPath(copy + ".partial");
  if (Descriptor(partial, O_WRONLY | O_CREAT | O_TRUNC).get() < 0)
    return Failure(std::strerror(errno));
  try {
    const SQLite::Database source(PlainPath(path), SQLite::OPEN_READONLY, kBusyMilliseconds);
    SQLite::Statement vacuum(source, "VACUUM INTO ?");
    vacuum.bind(1, partial);
    vacuum.exec();
  } catch (const SQLite::Exception& error) {
    unlink(partial.c_str());
    return Failure(error.what());
  }
  RETURN_IF_ERROR(SyncToDisk(partial));
  if (rename(partial.c_str(), copy.c_str()) != 0) return Failure(std::strerror(errno));
  return SyncToDisk(std::filesystem::path(partial).parent_path());
}

}  // namespace tictactoe::service
