#include "service/store/backends/sqlite_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>

namespace tictactoe::service {
namespace {

// All zero if there is no such file.
struct stat StatusOf(const std::string& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return status;
}

// SQLite keeps the log beside the file itself, and not beside a link to it.
std::string LogPathOf(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(path, ignored).string() + "-wal";
}

}  // namespace

std::string PlainPath(const std::string& path) {
  return (std::filesystem::path(".") / path).string();
}

absl::StatusOr<std::shared_ptr<SqliteFiles>> SqliteFiles::Open(const std::string& path,
                                                               Purpose purpose) {
  const bool writes = purpose != Purpose::kInspect;
  Descriptor file(open(path.c_str(), O_CLOEXEC | (writes ? O_RDWR | O_CREAT : O_RDONLY), 0600));
  if (!file.ok()) return absl::UnavailableError(std::strerror(errno));
  if (writes && flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    return absl::UnavailableError(errno == EWOULDBLOCK ? "another server is using it"
                                                       : std::strerror(errno));
  }
  // SQLite would take a one-byte file for an empty one, and overwrite it.
  const off_t size = lseek(file.get(), 0, SEEK_END);
  if (size == 1) return absl::UnavailableError("file is not a database");

  auto files = std::make_shared<SqliteFiles>(PlainPath(path), std::move(file));
  if (size > 0 && files->found_log_ && !files->UsesLog()) {
    return absl::UnavailableError(files->log_path_ +
                                  " is left from the file that this one replaced; remove it");
  }
  return files;
}

SqliteFiles::SqliteFiles(std::string path, Descriptor file)
    : path_(std::move(path)),
      log_path_(LogPathOf(path_)),
      file_(std::move(file)),
      found_log_(StatusOf(log_path_).st_size > 0),
      inode_(StatusOf(path_).st_ino) {}

void SqliteFiles::NoteLog() { log_inode_ = StatusOf(log_path_).st_ino; }

// A backup does not, until it is first served.
bool SqliteFiles::UsesLog() const {
  constexpr off_t kWriteVersionOffset = 18;
  constexpr char kWalVersion = 2;
  char version = 0;
  return pread(file_.get(), &version, 1, kWriteVersionOffset) == 1 && version == kWalVersion;
}

absl::Status SqliteFiles::CheckInPlace() const {
  if (log_inode_ == 0) return absl::OkStatus();
  const bool file_in_place = StatusOf(path_).st_ino == inode_ && UsesLog();
  if (file_in_place && StatusOf(log_path_).st_ino == log_inode_) return absl::OkStatus();
  return absl::UnavailableError((file_in_place ? log_path_ : path_) +
                                " has been removed or replaced; restart the server");
}

absl::Status SqliteFiles::Corrupt() const {
  if (!found_log_) return absl::UnavailableError("it is corrupt");
  return absl::UnavailableError("it is corrupt, or " + log_path_ +
                                " is left from a file that it replaced");
}

}  // namespace tictactoe::service
