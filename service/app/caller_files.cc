#include "service/app/caller_files.h"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "files/files.h"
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
  ASSIGN_OR_RETURN(CallerList list, Adopt());
  return std::optional(std::move(list));
}

void CallerFiles::Reread(bool forced, Callers& callers, Metrics& metrics) {
  const SteadyTime now = std::chrono::steady_clock::now();
  if (empty() || (now < next_look_ && !forced)) return;
  next_look_ = now + kLookInterval;
  const bool changed = Load(/*first_time=*/false);
  const bool settled = change_waiting_ && !changed;
  change_waiting_ = changed && !forced;
  if (!settled && !forced) return;

  const absl::StatusOr<CallerList> list = Adopt();
  metrics.RecordCallerFiles(list.ok());
  if (list.ok()) {
    callers.Replace(*list);
    Log(Level::kInfo, "reread the keys");
    return;
  }
  // One bad file must not keep a key in use that the other has dropped.
  for (const File& bad : files_) {
    if (const auto rest = Adopt(&bad); rest.ok()) {
      callers.Replace(*rest);
      break;
    }
  }
  Log(Level::kError, "keeping the old keys", {{"cause", std::string(list.status().message())}});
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

absl::StatusOr<CallerList> CallerFiles::Adopt(const File* held_back) {
  CallerList list;
  for (const File& file : files_) {
    if (!file.path) continue;
    const absl::StatusOr<std::string> text = &file == held_back ? file.text_in_use : file.text;
    const absl::Status status = text.ok() ? (list.*file.parse)(*text) : text.status();
    if (!status.ok()) {
      return absl::InvalidArgumentError("cannot use " + std::string(file.flag) + "=" + *file.path +
                                        ": " + std::string(status.message()));
    }
  }
  for (File& file : files_) {
    if (&file != held_back) file.text_in_use = *file.text;
  }
  return list;
}

}  // namespace tictactoe::service
