#include "service/sql/sqlite_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>

#include "absl/strings/str_replace.h"

namespace tictactoe::service {
namespace {

// SQLite needs about this much to open a database that has a log.
constexpr int64_t kBytesToStart = 128 << 10;

// All zero if there is no such file.
struct stat StatusOfFile(const std::string& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return status;
}

// SQLite keeps the log beside the file itself, and not beside a link to it.
std::string RealPath(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::canonical(path, ignored).string();
}

std::filesystem::space_info SpaceAt(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::space(path, ignored);
}

}  // namespace

absl::Status SystemError() { return absl::UnavailableError(std::strerror(errno)); }

absl::Status SyncToDisk(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.ok() && fsync(file.get()) == 0) return absl::OkStatus();
  return SystemError();
}

absl::StatusOr<std::shared_ptr<SqliteFiles>> SqliteFiles::Open(const std::string& path,
                                                               Purpose purpose) {
  const bool writes = purpose == Purpose::kServe;
  Descriptor file(open(path.c_str(), O_CLOEXEC | (writes ? O_RDWR | O_CREAT : O_RDONLY), 0600));
  if (!file.ok()) return SystemError();
  if (purpose != Purpose::kInspect && flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    return absl::UnavailableError(errno == EWOULDBLOCK ? "another server is using it"
                                                       : std::strerror(errno));
  }
  // SQLite would take a one-byte file for an empty one, and overwrite it.
  const off_t size = lseek(file.get(), 0, SEEK_END);
  if (size == 1) return absl::UnavailableError("file is not a database");

  auto files = std::make_shared<SqliteFiles>(RealPath(path), std::move(file));
  if (size > 0 && files->found_log_ && !files->UsesLog()) {
    return absl::UnavailableError(files->log_path_ +
                                  " is left from the file that this one replaced; remove it");
  }
  if (writes && files->FreeBytes() < kBytesToStart) files->ReleaseReserve();
  return files;
}

SqliteFiles::SqliteFiles(const std::string& path, Descriptor file)
    : path_(path),
      log_path_(path + "-wal"),
      reserve_path_(path + "-reserve"),
      file_(std::move(file)),
      found_log_(StatusOfFile(log_path_).st_size > 0),
      inode_(StatusOfFile(path_).st_ino),
      reserve_bytes_(
          static_cast<int64_t>(std::min<uintmax_t>(SpaceAt(path).capacity / 8, 8 << 20))) {}

// The log has gone, and whatever has filled the disk must not take the room that the next start
// needs.
SqliteFiles::~SqliteFiles() {
  if (log_inode_ != 0) Reserve(kBytesToStart);
}

// To read a database that can have a log, SQLite makes one, unless it is told that nothing changes.
std::string SqliteFiles::Uri(Purpose purpose) const {
  const bool frozen = purpose != Purpose::kServe && !found_log_ &&
                      (purpose == Purpose::kSalvage || FreeBytes() < kBytesToStart) &&
                      flock(file_.get(), LOCK_EX | LOCK_NB) == 0;
  return "file:" + absl::StrReplaceAll(path_, {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}}) +
         (frozen ? "?immutable=1" : "");
}

void SqliteFiles::BeginServing() {
  log_inode_ = StatusOfFile(log_path_).st_ino;
  HasRoom(0);
}

absl::Status SqliteFiles::SyncLog() const { return SyncToDisk(log_path_); }

// A backup does not, until it is first served.
bool SqliteFiles::UsesLog() const {
  constexpr off_t kWriteVersionOffset = 18;
  constexpr char kWalVersion = 2;
  char version = 0;
  return pread(file_.get(), &version, 1, kWriteVersionOffset) == 1 && version == kWalVersion;
}

absl::Status SqliteFiles::CheckInPlace() const {
  if (log_inode_ == 0) return absl::OkStatus();
  const bool file_in_place = StatusOfFile(path_).st_ino == inode_ && UsesLog();
  if (file_in_place && StatusOfFile(log_path_).st_ino == log_inode_) return absl::OkStatus();
  return absl::UnavailableError((file_in_place ? log_path_ : path_) +
                                " has been removed or replaced; restart the server");
}

absl::Status SqliteFiles::Corrupt() const {
  if (!found_log_) return absl::UnavailableError("it is corrupt");
  return absl::UnavailableError("it is corrupt, or " + log_path_ +
                                " is left from a file that it replaced");
}

int64_t SqliteFiles::FreeBytes() const {
  return static_cast<int64_t>(std::min<uintmax_t>(SpaceAt(path_).available, INT64_MAX / 2));
}

bool SqliteFiles::HasRoom(int64_t unused_bytes) const {
  const int64_t free_bytes = FreeBytes();
  if (free_bytes >= 2 * reserve_bytes_) Reserve(reserve_bytes_);
  return free_bytes + unused_bytes >= 2 * reserve_bytes_;
}

void SqliteFiles::Reserve(int64_t bytes) const {
  if (StatusOfFile(reserve_path_).st_size >= bytes) return;
  const Descriptor reserve(open(reserve_path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (reserve.ok()) fallocate(reserve.get(), 0, 0, bytes);
}

void SqliteFiles::ReleaseReserve() const { unlink(reserve_path_.c_str()); }

}  // namespace tictactoe::service
