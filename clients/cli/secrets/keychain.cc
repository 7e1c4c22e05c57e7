#include "clients/cli/secrets/keychain.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "files/files.h"
#include "tictactoe/client/client.h"

namespace tictactoe::cli::keychain {
namespace {

constexpr size_t kMaxBytes = 64 << 10;

// Empty if there is no place for it.
std::string Folder() {
  const std::optional<std::string> state = StateFolder();
  return state ? *state + "/secrets/" : "";
}

// Parts of a name come from the command line and from servers, and must not reach another folder.
std::string FileName(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return !absl::ascii_isalnum(c) && c != '-' && c != '.'; }, '_');
  return absl::AsciiStrToLower(name);
}

}  // namespace

std::string ServerName(const std::string& server) {
  return client::IsLoopback(server) ? "local" : server;
}

std::string Get(const std::string& name) {
  return Folder().empty() ? "" : ReadFile(Folder() + FileName(name), kMaxBytes).value_or("");
}

absl::StatusOr<std::string> Keep(const std::string& name, const std::string& value) {
  if (std::string kept = Get(name); !kept.empty()) return kept;
  const std::string folder = Folder();
  if (folder.empty()) {
    return absl::FailedPreconditionError(
        "Cannot make a folder for secrets under XDG_STATE_HOME or HOME.");
  }
  mkdir(folder.c_str(), 0700);
  // The file gets its name only when it is whole, and never replaces one that another client made.
  std::string draft = folder + "draft-XXXXXX";
  const int file = mkstemp(draft.data());
  const bool saved =
      file >= 0 && write(file, value.data(), value.size()) == std::ssize(value) &&
      fsync(file) == 0 &&
      (link(draft.c_str(), (folder + FileName(name)).c_str()) == 0 || errno == EEXIST);
  const std::string cause =
      saved ? "the file " + FileName(name) + " is empty or unreadable" : std::strerror(errno);
  if (file >= 0) close(file);
  unlink(draft.c_str());
  if (std::string kept = Get(name); !kept.empty()) return kept;
  return absl::FailedPreconditionError("Cannot save a secret in " + folder + ": " + cause);
}

std::vector<std::string> NamesStartingWith(const std::string& prefix) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(Folder(), ignored)) {
    if (std::string name = entry.path().filename(); name.starts_with(FileName(prefix))) {
      names.push_back(std::move(name));
    }
  }
  return names;
}

void Forget(const std::string& name) {
  if (!Folder().empty()) unlink((Folder() + FileName(name)).c_str());
}

}  // namespace tictactoe::cli::keychain
