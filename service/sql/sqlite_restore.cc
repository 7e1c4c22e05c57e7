#include "service/sql/sqlite_restore.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "proto/glue/status_macros.h"
#include "service/sql/sqlite_files.h"

namespace tictactoe::service {
namespace {

namespace fs = std::filesystem;

// SQLite keeps parts of a database in these files beside it.
constexpr std::array kLogSuffixes = {"-wal", "-journal"};

bool HoldsAnything(const std::string& path) { return fs::exists(path) && !fs::is_empty(path); }

// Gives the database and its logs second names that nothing has. Gives "" if they are all empty.
std::string KeepUnderNewName(const std::string& path) {
  const auto is_in_use = [](const std::string& name) {
    return HoldsAnything(name) || std::ranges::any_of(kLogSuffixes, [&name](const char* suffix) {
             return HoldsAnything(name + suffix);
           });
  };
  if (!is_in_use(path)) return "";
  std::string kept;
  for (int number = 1; kept.empty() || fs::exists(kept) || is_in_use(kept); ++number) {
    kept = absl::StrCat(path, ".replaced-", number);
  }
  for (const char* suffix : kLogSuffixes) {
    if (HoldsAnything(path + suffix)) fs::create_hard_link(path + suffix, kept + suffix);
  }
  if (HoldsAnything(path)) fs::create_hard_link(path, kept);
  return kept;
}

// Root may be restoring for the user who serves. If the file was lost, its folder shows who that
// is.
absl::Status TakeOverRights(const fs::path& path, const Descriptor& new_file) {
  const bool was_there = HoldsAnything(path);
  struct stat old {};
  if (stat((was_there ? path : path.parent_path()).c_str(), &old) != 0) return SystemError();
  if (geteuid() == 0 && fchown(new_file.get(), old.st_uid, old.st_gid) != 0) return SystemError();
  if (was_there && fchmod(new_file.get(), old.st_mode) != 0) return SystemError();
  return absl::OkStatus();
}

}  // namespace

// SQLite would take the missing part of a last page for zeros.
absl::Status CheckNotCutShort(const std::string& path) try {
  std::array<unsigned char, 32> header = {};
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(header.data()), header.size());
  if (std::memcmp(header.data(), "SQLite format 3", 16) != 0 || HoldsAnything(path + "-wal")) {
    return absl::OkStatus();  // Opening it will tell.
  }
  const uint64_t page_bytes = header[16] << 8 | header[17] << 16;
  uint64_t pages = 0;
  for (size_t i = 28; i < 32; ++i) pages = pages << 8 | header[i];
  if (fs::file_size(path) >= pages * page_bytes) return absl::OkStatus();
  return absl::DataLossError("the backup is cut short");
} catch (const fs::filesystem_error& error) {
  return absl::UnavailableError(error.code().message());
}

absl::StatusOr<std::string> ReplaceSqlite(const std::string& path,
                                          const std::string& replacement) try {
  const Descriptor old_file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  const Descriptor new_file(open(replacement.c_str(), O_RDONLY | O_CLOEXEC));
  if (!old_file.ok() || !new_file.ok()) return SystemError();
  if (flock(old_file.get(), LOCK_EX | LOCK_NB) != 0) {
    return absl::UnavailableError("a server is using it; stop that first");
  }
  const fs::path place = fs::canonical(path);
  RETURN_IF_ERROR(TakeOverRights(place, new_file));
  std::string kept = KeepUnderNewName(place);

  // The old file without its logs, or the new one with them, could be served as if it were whole.
  // So while they go, its place is held by a file that no server opens.
  const std::string placeholder = replacement + ".placeholder";
  std::ofstream(placeholder) << "A restore was interrupted. Run it again.\n";
  RETURN_IF_ERROR(SyncToDisk(placeholder));
  fs::rename(placeholder, place);
  RETURN_IF_ERROR(SyncToDisk(place.parent_path()));
  for (const char* suffix : kLogSuffixes) fs::remove(place.string() + suffix);
  fs::remove(place.string() + "-shm");
  RETURN_IF_ERROR(SyncToDisk(place.parent_path()));
  fs::rename(replacement, place);
  RETURN_IF_ERROR(SyncToDisk(place.parent_path()));
  return kept;
} catch (const fs::filesystem_error& error) {
  return absl::UnavailableError(error.code().message());
}

}  // namespace tictactoe::service
