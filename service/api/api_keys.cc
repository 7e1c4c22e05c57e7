#include "service/api/api_keys.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "service/play/secrets.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {

absl::StatusOr<ApiKeys> ApiKeys::Parse(std::string_view text) {
  ApiKeys keys;
  for (const auto& [number, key] : ReadLines(text)) {
    if (!std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; })) {
      return absl::InvalidArgumentError("line " + std::to_string(number) +
                                        " is not one key of printable ASCII without spaces");
    }
    keys.keys_.push_back(VerifierOf({}, key));
  }
  if (keys.empty()) return absl::InvalidArgumentError("it holds no key");
  return keys;
}

absl::Status ApiKeys::Check(std::string_view authorization) const {
  constexpr absl::string_view kScheme = "Bearer ";
  if (empty()) return absl::OkStatus();
  if (absl::StartsWithIgnoreCase({authorization.data(), authorization.size()}, kScheme) &&
      std::ranges::count(keys_, VerifierOf({}, Trim(authorization.substr(kScheme.size())))) > 0) {
    return absl::OkStatus();
  }
  return Refuse(Reason::kBadApiKey,
                "Send one of this server's API keys in the header \"authorization: Bearer KEY\".");
}

}  // namespace tictactoe::service
