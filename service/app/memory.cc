#include "service/app/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace tictactoe::service {
namespace {

constexpr int64_t kBytesForAWatcher = 20 << 10;
constexpr int64_t kBytesForAConnection = 24 << 10;

// Each line of /proc/self/cgroup is a number, the controllers and a path. A limit can be on any
// folder along that path.
int64_t ControlGroupLimit() {
  int64_t least = INT64_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool first_version = line.find(":memory:") != std::string::npos;
    if (!first_version && !line.starts_with("0::")) continue;
    std::filesystem::path folder = first_version ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup";
    for (const std::filesystem::path& part : std::filesystem::path(line.substr(line.find('/')))) {
      folder /= part.relative_path();
      std::ifstream file(folder / (first_version ? "memory.limit_in_bytes" : "memory.max"));
      if (int64_t bytes = 0; file >> bytes) least = std::min(least, bytes);
    }
  }
  return least;
}

int64_t UsableMemory() {
  int64_t bytes = std::min<int64_t>(sysconf(_SC_PHYS_PAGES) * getpagesize(), ControlGroupLimit());
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    bytes = static_cast<int64_t>(std::min<rlim_t>(bytes, limit.rlim_cur));
  }
  return bytes;
}

}  // namespace

void FitToMemory(Flags& flags) {
  const int64_t quarter = UsableMemory() / 4;
  const auto lower = [](int64_t& limit, int64_t most) { limit = std::min(limit, most); };
  lower(flags.core.shares.max_watchers, quarter / kBytesForAWatcher);
  lower(flags.core.shares.max_unsent_bytes, quarter / 2);
  lower(flags.transport.max_connections, quarter / kBytesForAConnection);
  lower(flags.transport.memory_quota_mib, 2 * quarter >> 20);
}

}  // namespace tictactoe::service
