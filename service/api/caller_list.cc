#include "service/api/caller_list.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "service/api/callers_file.pb.h"
#include "service/base/call.h"
#include "service/json/json.h"
#include "service/play/secrets.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {
namespace {

using FileEntry = config::CallersFile::Caller;

// Each name is a label of a metric.
constexpr int kMaxCallers = 1000;
constexpr size_t kMaxNameBytes = 63;

bool IsKey(std::string_view key) {
  return !key.empty() && std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; });
}

// Anyone who has read a manual knows these.
bool IsPlaceholder(std::string_view key) { return key == "KEY" || key == "ANOTHER-KEY"; }
constexpr const char* kMakeAKey =
    " is the manual's placeholder; make a key with: openssl rand -hex 32";

bool IsCallerName(std::string_view name) {
  const auto fits = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
  };
  return !name.empty() && name.size() <= kMaxNameBytes && std::ranges::all_of(name, fits);
}

// The file in UTF-8, with each line still at its number.
std::string PlainText(std::string_view bytes) {
  std::string text;
  int number = 1;
  for (const Line& line : ReadLines(bytes)) {
    text.append(line.number - std::exchange(number, line.number), '\n');
    text += line.text;
  }
  return text;
}

// Returns what is wrong with the entry, or nothing.
std::string AddCaller(const FileEntry& entry, CallerList& list) {
  const std::string& name = entry.name();
  if (!IsCallerName(name))
    return "its name must be 1 to 63 letters, digits, dots, hyphens or underscores";
  if (name == Call::kServer || name == CallerList::kKeyHolder || name == CallerList::kUnknown) {
    return "the server uses the name " + name + " itself";
  }
  if (name == Call::kAnonymous && (entry.admin() || !entry.keys().empty())) {
    return "anonymous can have no keys, and cannot be an admin";
  }
  if (entry.has_calls_per_second() && entry.calls_per_second() < 1)
    return "callsPerSecond must be at least 1";
  if (entry.max_watchers() < 0 || entry.max_analyses() < 0) return "a limit cannot be negative";

  CallerTerms terms = {.admin = entry.admin()};
  if (entry.has_calls_per_second()) terms.calls_per_second = entry.calls_per_second();
  if (entry.has_max_watchers()) terms.max_watchers = entry.max_watchers();
  if (entry.has_max_analyses()) terms.max_analyses = entry.max_analyses();
  if (!list.terms.emplace(name, terms).second) return "the name " + name + " is used twice";
  for (const std::string& key : entry.keys()) {
    if (!IsKey(key)) return "each key must be printable ASCII without spaces";
    if (IsPlaceholder(key)) return absl::StrCat("one of its keys", kMakeAKey);
    const std::string& holder = list.names.emplace(DigestOfKey(key), name).first->second;
    if (holder == CallerList::kKeyHolder) return "one of its keys is also in --api_key_file";
    if (holder != name) return "one of its keys is also " + holder + "'s";
  }
  return "";
}

}  // namespace

KeyDigest DigestOfKey(std::string_view key) { return VerifierOf({}, key).bytes; }

absl::Status CallerList::ReadKeyFile(std::string_view text) {
  const std::vector<Line> lines = ReadLines(text);
  if (lines.empty()) return absl::InvalidArgumentError("it holds no key");
  for (const auto& [number, key] : lines) {
    if (!IsKey(key)) {
      return absl::InvalidArgumentError(
          absl::StrCat("line ", number, " is not one key of printable ASCII without spaces"));
    }
    if (IsPlaceholder(key))
      return absl::InvalidArgumentError(absl::StrCat("line ", number, kMakeAKey));
    names.emplace(DigestOfKey(key), kKeyHolder);
  }
  terms.emplace(kKeyHolder, CallerTerms());
  return absl::OkStatus();
}

absl::Status CallerList::ReadCallersFile(std::string_view text) {
  config::CallersFile file;
  if (const absl::Status read = ReadJson(PlainText(text), file); !read.ok()) {
    return absl::InvalidArgumentError(absl::StripPrefix(read.message(), "request: "));
  }
  if (file.callers().empty()) return absl::InvalidArgumentError("it names no caller");
  if (file.callers_size() > kMaxCallers)
    return absl::InvalidArgumentError("it names more than 1,000 callers");
  for (int i = 0; i < file.callers_size(); ++i) {
    const std::string fault = AddCaller(file.callers(i), *this);
    if (!fault.empty())
      return absl::InvalidArgumentError(absl::StrCat("caller ", i + 1, ": ", fault));
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::service
