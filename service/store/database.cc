#include "service/store/database.h"

#include <algorithm>

namespace tictactoe::service {

absl::Time RoundedExpiry(const Game& game) {
  constexpr int64_t kMinute = 60'000'000;
  const absl::Time expiry = game.expire_time();
  if (expiry == absl::InfiniteFuture()) return expiry;
  const int64_t retention = absl::ToInt64Microseconds(game.retention());
  const int64_t step = std::clamp<int64_t>(retention / 1000, 1, kMinute);
  return absl::FromUnixMicros((absl::ToUnixMicros(expiry) + step - 1) / step * step);
}

// Half of the owner's key is as unguessable as a token, and keeps index entries small.
std::string IndexPrefix(const Verifier& owner) { return owner.ToBytes().substr(0, 16); }

// After the prefix comes the length of the label's key, which is never 0.
std::string StateIndex(const Verifier& owner, GameState state) {
  return IndexPrefix(owner) + '\0' + static_cast<char>(state);
}

std::string LabelIndex(const Verifier& owner, const std::string& key, const std::string& value) {
  return IndexPrefix(owner) + static_cast<char>(key.size()) + key + value;
}

std::vector<std::string> IndexesOf(const Game& game) {
  std::vector<std::string> indexes = {StateIndex(game.setup().owner, game.state())};
  for (const auto& [key, value] : game.settings().labels) {
    indexes.push_back(LabelIndex(game.setup().owner, key, value));
  }
  if (game.settings().time_control.forgive_outages && game.state() == GameState::kInProgress) {
    indexes.push_back(kForgivingIndex);
  }
  return indexes;
}

FeedId FeedOf(const Verifier& owner) {
  FeedId feed;
  std::copy_n(owner.bytes.begin(), feed.bytes.size(), feed.bytes.begin());
  return feed;
}

absl::Status CursorExpired() {
  return Refuse(Reason::kCursorExpired,
                "This feed cannot go on from that cursor without a gap. Watch it again with "
                "from_now, and then read the games with ListGames.");
}

}  // namespace tictactoe::service
