// A SQLite database as files: the lock against a second server, and whether they are still in
// place.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "service/base/descriptor.h"
#include "service/store/database.h"

namespace tictactoe::service {

inline constexpr int kSqliteApplicationId = 0x74747467;  // "tttg"
inline constexpr int kSqliteBusyMilliseconds = 2000;

// With a folder in front, SQLite cannot take the name for ":memory:" or a URI.
std::string PlainPath(const std::string& path);

// Closing any descriptor of a file drops SQLite's own locks on it, so this must outlive the
// connections.
class SqliteFiles {
 public:
  static absl::StatusOr<std::shared_ptr<SqliteFiles>> Open(const std::string& path,
                                                           Purpose purpose);
  SqliteFiles(std::string path, Descriptor file);

  const std::string& path() const { return path_; }
  // Call it once the log exists, before any other thread uses this.
  void NoteLog();

  // SQLite goes on writing to a file that has been removed or replaced, and nobody will read that
  // again. This says so instead.
  absl::Status CheckInPlace() const;
  // The error for a file that fails its check.
  absl::Status Corrupt() const;

 private:
  bool UsesLog() const;

  const std::string path_;
  const std::string log_path_;
  const Descriptor file_;
  const bool found_log_;
  const ino_t inode_;
  ino_t log_inode_ = 0;
};

}  // namespace tictactoe::service
