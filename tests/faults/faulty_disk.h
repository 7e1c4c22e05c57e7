// A SQLite VFS that forgets what was not synced, and can be made to fail: the seam for faults below
// SQLite. All its state is in files beside the database, so it works on another process too, which
// gets it by preloading libfaulty_disk.so.
#pragma once

#include <cstdint>
#include <string>

namespace tictactoe::testing {

// Makes it this process's default VFS. It watches only the databases given to WatchDisk.
void InstallFaultyDisk();

// From the next time that `database` is opened, keeps a second copy of its files, which takes only
// what is synced.
void WatchDisk(const std::string& database);

inline constexpr std::string_view kNoRoomMark = "no room for this game";

enum class DiskFault : uint8_t {
  kNone,
  kFullForMarked,  // Writes fail if they hold kNoRoomMark, as a game's name.
  kFull,           // Writes fail.
  kFailsSyncs,     // Writes seem to work, and syncs fail.
  kBroken,         // Reads fail too.
};
void SetDiskFault(const std::string& database, DiskFault fault);

// Makes `survivor` what a power cut would leave of `database` now. They may be the same, once
// nothing has the database open.
void CutPower(const std::string& database, const std::string& survivor);

}  // namespace tictactoe::testing
