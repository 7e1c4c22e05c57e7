#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>

#include <cstring>
#include <filesystem>

#include "service/store/backends/sqlite.h"
#include "service/store/backends/sqlite_files.h"

namespace tictactoe::service {
namespace {

absl::Status SystemError() { return absl::UnavailableError(std::strerror(errno)); }

// Ours, and never served: a server would have put it in WAL mode.
bool IsBackup(const std::string& path) try {
  SQLite::Database file(PlainPath(path), SQLite::OPEN_READONLY);
  return file.execAndGet("PRAGMA application_id").getInt() == kSqliteApplicationId &&
         file.execAndGet("PRAGMA journal_mode").getString() != "wal";
} catch (const SQLite::Exception&) {
  return false;
}

absl::Status SyncToDisk(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file.ok() && fsync(file.get()) == 0 ? absl::OkStatus() : SystemError();
}

absl::Status WriteCopy(const std::string& path, const std::string& copy) try {
  SQLite::Database source(PlainPath(path), SQLite::OPEN_READONLY, kSqliteBusyMilliseconds);
  source.exec("PRAGMA temp_store = MEMORY");
  SQLite::Statement vacuum(source, "VACUUM INTO ?");
  vacuum.bind(1, copy);
  vacuum.exec();
  if (!IsBackup(copy)) return absl::UnavailableError("it is not a store of games");
  return SyncToDisk(copy);
} catch (const SQLite::Exception& error) {
  return absl::UnavailableError(error.what());
}

}  // namespace

absl::Status BackUpSqlite(const std::string& path, const std::string& copy) {
  if (std::error_code ignored; std::filesystem::exists(copy, ignored) && !IsBackup(copy)) {
    return absl::UnavailableError(copy + " already exists, and is not a backup");
  }
  // Under a name of its own until it is whole, so that neither an interrupted backup nor a second
  // one can spoil it.
  std::string partial = PlainPath(copy + ".partial-XXXXXX");
  if (!Descriptor(mkstemp(partial.data())).ok()) return SystemError();
  absl::Status status = WriteCopy(path, partial);
  if (status.ok() && rename(partial.c_str(), copy.c_str()) != 0) status = SystemError();
  if (status.ok()) return SyncToDisk(std::filesystem::path(partial).parent_path());
  unlink(partial.c_str());
  return status;
}

}  // namespace tictactoe::service
