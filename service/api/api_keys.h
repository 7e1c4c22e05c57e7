#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "service/game/game.h"

namespace tictactoe::service {

// Who may call the server at all. With no keys, anyone may.
class ApiKeys {
 public:
  // One key a line; blank lines and `#` comments are skipped. Text with no key is an error, which
  // never quotes a line.
  static absl::StatusOr<ApiKeys> Parse(std::string_view text);

  bool empty() const { return keys_.empty(); }
  // `authorization` is that header's value.
  absl::Status Check(std::string_view authorization) const;

 private:
  std::vector<Verifier> keys_;  // Digests, so that comparing them tells nothing of a key's length.
};

}  // namespace tictactoe::service
