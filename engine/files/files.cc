#include "files.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "absl/strings/strip.h"

namespace tictactoe {

std::optional<std::string> ReadFile(const std::string& path, size_t limit) {
  const std::unique_ptr<FILE, int (*)(FILE*)> owned(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
  FILE* file = path == "-" ? stdin : owned.get();
  if (file == nullptr) return std::nullopt;
  std::string contents(limit + 1, '\0');
  contents.resize(std::fread(contents.data(), 1, contents.size(), file));
  return std::ferror(file) ? std::nullopt : std::optional(contents);
}

std::optional<std::string> StateFolder() {
  namespace fs = std::filesystem;
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(std::string(absl::StripSuffix(value ? value : "", "\r")));
  };
  const fs::path base = variable("XDG_STATE_HOME").is_absolute()
                            ? variable("XDG_STATE_HOME")
                            : variable("HOME") / ".local/state";
  const fs::path folder = base / "tictactoe";
  if (!folder.is_absolute()) return std::nullopt;
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  return error ? std::nullopt : std::optional(folder.string());
}

}  // namespace tictactoe
