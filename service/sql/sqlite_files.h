// A SQLite database as files: the lock against a second server, whether they are still in place,
// and the room that is left for them.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "service/base/descriptor.h"
#include "service/sql/connection.h"

namespace tictactoe::service {

inline constexpr int kSqliteApplicationId = 0x74747467;  // "tttg"
inline constexpr int kSqliteBusyMilliseconds = 2000;

// Closing any descriptor of a file drops SQLite's own locks on it, so this must outlive the
// connections.
class SqliteFiles {
 public:
  static absl::StatusOr<std::shared_ptr<SqliteFiles>> Open(const std::string& path,
                                                           Purpose purpose);
  SqliteFiles(const std::string& path, Descriptor file);
  ~SqliteFiles();

  // What SQLite is to open.
  std::string Uri(Purpose purpose) const;
  // Call it once the log exists, before any other thread uses this.
  void BeginServing();
  absl::Status SyncLog() const;

  // SQLite goes on writing to a file that has been removed or replaced, and nobody will read that
  // again. This says so instead.
  absl::Status CheckInPlace() const;
  // The error for a file that fails its check.
  absl::Status Corrupt() const;

  // Whether the disk has some to spare, counting the bytes that are unused within the database.
  bool HasRoom(int64_t unused_bytes) const;
  // A file beside the database holds back some of the disk, for when something else has filled it.
  // This gives that up.
  void ReleaseReserve() const;

 private:
  bool UsesLog() const;
  int64_t FreeBytes() const;
  void Reserve(int64_t bytes) const;

  const std::string path_;
  const std::string log_path_;
  const std::string reserve_path_;
  const Descriptor file_;
  const bool found_log_;
  const ino_t inode_;
  const int64_t reserve_bytes_;
  ino_t log_inode_ = 0;
};

// What errno says.
absl::Status SystemError();
// Flushes a file, or a folder's list of files.
absl::Status SyncToDisk(const std::string& path);

}  // namespace tictactoe::service
