// SQLite's secure_delete overwrites what is deleted. But a row that has moved from one page to
// another can leave a copy in the unused middle of the first, and that would outlast its deletion.
// This clears the middle of each page on its way from the log into the database's file.
#pragma once

#include <sqlite3.h>

namespace tictactoe::service {

// It must outlast the connection that it is attached to.
class SqlitePageWiper : private sqlite3_io_methods {
 public:
  // Not for a database with auto_vacuum, which has pages of another kind that look the same.
  void Attach(sqlite3* db);

 private:
  static int Write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset);

  const sqlite3_io_methods* real_ = nullptr;
};

}  // namespace tictactoe::service
