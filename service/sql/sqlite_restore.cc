#include "service/sql/sqlite_restore.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "proto/glue/status_macros.h"
#include "service/sql/sqlite_files.h"

namespace tictactoe::service {
namespace {

// Gives the database, and its log if it has one, a second name that nothing has had.
std::string KeepUnderNewName(const std::string& path) {
  std::string kept;
  for (int number = 1; kept.empty() || std::filesystem::exists(kept); ++number) {
    kept = absl::StrCat(path, ".replaced-", number);
  }
  std::filesystem::remove(kept + "-wal");
  if (std::filesystem::exists(path + "-wal")) {
    std::filesystem::create_hard_link(path + "-wal", kept + "-wal");
  }
  std::filesystem::create_hard_link(path, kept);
  return kept;
}

}  // namespace

absl::StatusOr<std::string> ReplaceSqlite(const std::string& path,
                                          const std::string& replacement) try {
  const Descriptor old_file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  const Descriptor new_file(open(replacement.c_str(), O_RDONLY | O_CLOEXEC));
  if (!old_file.ok() || !new_file.ok()) return absl::UnavailableError(std::strerror(errno));
  for (const Descriptor* file : {&old_file, &new_file}) {
    if (flock(file->get(), LOCK_EX | LOCK_NB) != 0) {
      return absl::UnavailableError("a server is using it; stop that first");
    }
  }
  // Root may be restoring for the user who serves.
  struct stat old_status {};
  fstat(old_file.get(), &old_status);
  if (geteuid() == 0 && fchown(new_file.get(), old_status.st_uid, old_status.st_gid) != 0) {
    return absl::UnavailableError(std::strerror(errno));
  }

  const std::filesystem::path real_path = std::filesystem::canonical(path);
  const std::string kept = old_status.st_size > 0 ? KeepUnderNewName(real_path) : "";
  std::filesystem::rename(replacement, real_path);
  RETURN_IF_ERROR(SyncToDisk(real_path.parent_path()));
  // Last, since the old database without its log would be served as if it were whole.
  for (const char* suffix : {"-wal", "-shm"}) std::filesystem::remove(real_path.string() + suffix);
  RETURN_IF_ERROR(SyncToDisk(real_path.parent_path()));
  return kept;
} catch (const std::filesystem::filesystem_error& error) {
  return absl::UnavailableError(error.code().message());
}

}  // namespace tictactoe::service
