#include "tests/faults/faulty_disk.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace tictactoe::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSynced = ".synced";
constexpr const char* kFaultMark = ".fault";  // Its size is the DiskFault.

// One of a database's files, which several connections can have open.
struct Watched {
  std::string database;
  bool copied = false;  // Whether this process has made the second copy whole.
  std::vector<std::pair<sqlite3_int64, sqlite3_int64>> unsynced;  // Offsets and sizes.
};

struct Disk {
  sqlite3_vfs* real_vfs = nullptr;
  sqlite3_vfs vfs{};
  const sqlite3_io_methods* real_io = nullptr;  // Every kind of file reads and writes alike.
  std::map<const sqlite3_io_methods*, sqlite3_io_methods> io;  // Ours, for each real kind.
  std::mutex mutex;
  std::map<std::string, Watched> by_path;
  std::map<sqlite3_file*, std::string> paths;
};

Disk& TheDisk() {
  static Disk& disk = *new Disk;
  return disk;
}

DiskFault FaultOf(sqlite3_file* file) {
  Disk& disk = TheDisk();
  const std::scoped_lock lock(disk.mutex);
  std::error_code absent;
  const auto size = fs::file_size(disk.by_path[disk.paths[file]].database + kFaultMark, absent);
  return absent ? DiskFault::kNone : static_cast<DiskFault>(size);
}

int ReadFile(sqlite3_file* file, void* bytes, int size, sqlite3_int64 offset) {
  if (FaultOf(file) == DiskFault::kBroken) return SQLITE_IOERR_READ;
  return TheDisk().real_io->xRead(file, bytes, size, offset);
}

int WriteFile(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
  const DiskFault fault = FaultOf(file);
  const bool unwelcome =
      fault == DiskFault::kFullForMarked &&
      std::string_view(static_cast<const char*>(bytes), size).find(kNoRoomMark) !=
          std::string_view::npos;
  if (fault == DiskFault::kFull || unwelcome) return SQLITE_FULL;
  if (fault == DiskFault::kBroken) return SQLITE_IOERR_WRITE;
  Disk& disk = TheDisk();
  const std::scoped_lock lock(disk.mutex);
  disk.by_path[disk.paths[file]].unsynced.emplace_back(offset, size);
  return disk.real_io->xWrite(file, bytes, size, offset);
}

// The real sync is left out, since only the second copy survives a cut.
int SyncFile(sqlite3_file* file, int /*flags*/) {
  if (FaultOf(file) >= DiskFault::kFailsSyncs) return SQLITE_IOERR_FSYNC;
  Disk& disk = TheDisk();
  const std::scoped_lock lock(disk.mutex);
  const std::string& path = disk.paths[file];
  Watched& watched = disk.by_path[path];
  sqlite3_int64 file_size = 0;
  disk.real_io->xFileSize(file, &file_size);
  if (!std::exchange(watched.copied, true)) watched.unsynced = {{0, file_size}};

  const int copy = open((path + kSynced).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  bool ok = true;
  for (const auto& [offset, size] : std::exchange(watched.unsynced, {})) {
    std::vector<char> bytes(size);
    disk.real_io->xRead(file, bytes.data(), static_cast<int>(size), offset);
    ok = ok && pwrite(copy, bytes.data(), size, offset) == size;
  }
  ok = ok && ftruncate(copy, file_size) == 0;
  close(copy);
  return ok ? SQLITE_OK : SQLITE_IOERR_FSYNC;
}

int OpenFile(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* opened) {
  Disk& disk = TheDisk();
  const int result = disk.real_vfs->xOpen(disk.real_vfs, name, file, flags, opened);
  if (result != SQLITE_OK || (flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)) == 0) return result;
  const std::string database = sqlite3_filename_database(name);
  if (!fs::exists(database + kFaultMark)) return result;

  const std::scoped_lock lock(disk.mutex);
  disk.paths[file] = name;
  disk.by_path[name].database = database;
  if (disk.real_io == nullptr) disk.real_io = file->pMethods;
  const auto [ours, is_new] = disk.io.try_emplace(file->pMethods, *file->pMethods);
  if (is_new) {
    ours->second.xRead = ReadFile;
    ours->second.xWrite = WriteFile;
    ours->second.xSync = SyncFile;
  }
  file->pMethods = &ours->second;
  return result;
}

int DeleteFile(sqlite3_vfs* /*vfs*/, const char* name, int sync_folder) {
  Disk& disk = TheDisk();
  const std::scoped_lock lock(disk.mutex);
  fs::remove(std::string(name) + kSynced);
  disk.by_path.erase(name);
  return disk.real_vfs->xDelete(disk.real_vfs, name, sync_folder);
}

}  // namespace

void InstallFaultyDisk() {
  Disk& disk = TheDisk();
  if (disk.real_vfs != nullptr) return;
  disk.real_vfs = sqlite3_vfs_find(nullptr);
  disk.vfs = *disk.real_vfs;
  disk.vfs.zName = "faulty";
  disk.vfs.xOpen = OpenFile;
  disk.vfs.xDelete = DeleteFile;
  sqlite3_vfs_register(&disk.vfs, /*makeDflt=*/1);
}

void WatchDisk(const std::string& database) { const std::ofstream mark(database + kFaultMark); }

void SetDiskFault(const std::string& database, DiskFault fault) {
  fs::resize_file(database + kFaultMark, static_cast<size_t>(fault));
}

void CutPower(const std::string& database, const std::string& survivor) {
  const std::scoped_lock lock(TheDisk().mutex);
  fs::remove(survivor + "-shm");
  for (const char* suffix : {"", "-wal"}) {
    const std::string synced = database + suffix + kSynced;
    fs::remove(survivor + suffix);
    if (fs::exists(synced)) fs::copy_file(synced, survivor + suffix);
  }
}

}  // namespace tictactoe::testing
