#include "service/caller_files.h"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "command_line/command_line.h"
#include "service/ops/log.h"

namespace tictactoe::service {
namespace {

constexpr std::chrono::milliseconds kLookInterval(500);

absl::StatusOr<std::string> ReadCallerFile(const std::string& path) {
  constexpr size_t kMaxBytes = 1 << 20;
  std::optional<std::string> text = ReadFile(path, kMaxBytes);
  if (!text) return absl::InvalidArgumentError(std::strerror(errno));
  if (text->size() > kMaxBytes) return absl::InvalidArgumentError("it is over 1 MiB");
  return *std::move(text);
}

}  // namespace

CallerFiles::CallerFiles(std::optional<std::string> key_file,
                         std::optional<std::string> callers_file)
    : files_{File{"--api_key_file", &CallerList::ReadKeyFile, std::move(key_file)},
             File{"--callers_file", &CallerList::ReadCallersFile, std::move(callers_file)}} {}

absl::StatusOr<std::optional<CallerList>> CallerFiles::Read() {
  if (empty()) return std::optional<CallerList>();
  Load(/*first_time=*/true);
  ASSIGN_OR_RETURN(CallerList list, Parse());
  return std::optional(std::move(list));
}

void CallerFiles::Reread(bool forced, Callers& callers, Metrics& metrics) {
  const SteadyTime now = std::chrono::steady_clock::now();
  if (empty() || (now < next_look_ && !forced)) return;
  next_look_ = now + kLookInterval;
  const bool changed = Load(/*first_time=*/false);
  const bool settled = std::exchange(change_waiting_, changed && !forced) && !changed;
  if (!settled && !forced) return;

  const absl::StatusOr<CallerList> list = Parse();
  metrics.RecordCallerFiles(list.ok());
  if (!list.ok()) {
    Log(Level::kError, "keeping the old keys", {{"cause", std::string(list.status().message())}});
    return;
  }
  callers.Replace(*list);
  Log(Level::kInfo, "reread the keys");
}

bool CallerFiles::Load(bool first_time) {
  bool changed = false;
  for (File& file : files_) {
    if (!file.path || !(first_time || file.rereadable)) continue;
    std::error_code ignored;
    if (first_time) file.rereadable = std::filesystem::is_regular_file(*file.path, ignored);
    absl::StatusOr<std::string> text = ReadCallerFile(*file.path);
    changed = changed || text != file.text;
    file.text = std::move(text);
  }
  return changed;
}

absl::StatusOr<CallerList> CallerFiles::Parse() const {
  CallerList list;
  for (const File& file : files_) {
    if (!file.path) continue;
    const absl::Status status =
        file.text.ok() ? (list.*file.parse)(*file.text) : file.text.status();
    if (!status.ok()) {
      return absl::InvalidArgumentError("cannot use " + std::string(file.flag) + "=" + *file.path +
                                        ": " + std::string(status.message()));
    }
  }
  return list;
}

}  // namespace tictactoe::service
