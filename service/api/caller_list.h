// Who may call the server, as the operator's files say.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "service/game/game.h"

namespace tictactoe::service {

// Keys are looked up by digest, so that the time that a search takes tells nothing of a key.
using KeyDigest = decltype(Verifier::bytes);

struct CallerTerms {
  // A missing limit is no limit.
  std::optional<int> calls_per_second;
  std::optional<int> max_watchers;
  std::optional<int> max_analyses;
  bool admin = false;
};

// An error from either reader never quotes a key.
struct CallerList {
  // The caller that --api_key_file's keys stand for, and the name for one whose key is refused.
  static constexpr std::string_view kKeyHolder = "key";
  static constexpr std::string_view kUnknown = "unknown";

  // One key a line; blank lines and `#` comments are skipped. Text with no key is an error.
  absl::Status ReadKeyFile(std::string_view text);
  // JSON in the shape of callers_file.proto.
  absl::Status ReadCallersFile(std::string_view text);

  std::map<std::string, CallerTerms> terms;  // By name.
  std::map<KeyDigest, std::string> names;
};

KeyDigest DigestOfKey(std::string_view key);

}  // namespace tictactoe::service
