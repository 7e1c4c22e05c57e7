#include "service/sql/sqlite_backup.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <sys/file.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "service/sql/sqlite_files.h"

namespace tictactoe::service {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPartialMark = ".partial-";
constexpr std::string_view kRandomPart = "XXXXXX";

// A backup is written in a folder of its own until it is whole. These are for the signal handler.
std::string partial_folder;
std::string partial_file;
std::string partial_journal;

void RemovePartial() {
  unlink(partial_file.c_str());
  unlink(partial_journal.c_str());
  rmdir(partial_folder.c_str());
}

void RemovePartialAndDie(int signal) {
  RemovePartial();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Each backup holds a lock on its folder, so one with a file in it and no lock is from a backup
// that was killed.
void RemoveAbandoned(const fs::path& backup) {
  const std::string prefix = backup.string().append(kPartialMark);
  std::error_code ignored;
  for (const auto& found : fs::directory_iterator(backup.parent_path(), ignored)) {
    const fs::path& entry = found.path();
    const bool is_partial = entry.string().starts_with(prefix) &&
                            entry.string().size() == prefix.size() + kRandomPart.size();
    if (!is_partial || fs::is_empty(entry, ignored)) continue;
    const Descriptor folder(open(entry.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (folder.ok() && flock(folder.get(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry, ignored);
  }
}

// Ours, and never served: a server would have put it in WAL mode.
bool IsBackup(const fs::path& path) try {
  SQLite::Database file(path.string(), SQLite::OPEN_READONLY);
  return file.execAndGet("PRAGMA application_id").getInt() == kSqliteApplicationId &&
         file.execAndGet("PRAGMA journal_mode").getString() != "wal";
} catch (const SQLite::Exception&) {
  return false;
}

absl::Status WriteCopy(const std::string& path, const std::string& copy) try {
  ASSIGN_OR_RETURN(const auto files, SqliteFiles::Open(path, Purpose::kInspect));
  if (!Descriptor(open(copy.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)).ok()) {
    return SystemError();
  }
  SQLite::Database source(files->Uri(Purpose::kInspect), SQLite::OPEN_READONLY | SQLite::OPEN_URI,
                          kSqliteBusyMilliseconds);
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

absl::Status BackUpSqlite(const std::string& path, const std::string& backup,
                          const CopyCheck& check) {
  // With a folder in front, SQLite cannot take the name for ":memory:" or a URI.
  const fs::path target = fs::path(".") / backup;
  if (std::error_code ignored; fs::exists(target, ignored) && !IsBackup(target)) {
    return absl::UnavailableError(backup + " already exists, and is not a backup");
  }
  RemoveAbandoned(target);
  partial_folder = target.string().append(kPartialMark).append(kRandomPart);
  if (mkdtemp(partial_folder.data()) == nullptr) return SystemError();
  partial_file = partial_folder + "/games.db";
  partial_journal = partial_file + "-journal";
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) std::signal(signal, RemovePartialAndDie);
  const Descriptor folder(open(partial_folder.c_str(), O_RDONLY | O_CLOEXEC));
  flock(folder.get(), LOCK_EX);

  absl::Status status = WriteCopy(path, partial_file);
  if (status.ok()) status = check(partial_file);
  if (status.ok() && rename(partial_file.c_str(), target.c_str()) != 0) status = SystemError();
  RemovePartial();
  return status.ok() ? SyncToDisk(target.parent_path()) : status;
}

}  // namespace tictactoe::service
