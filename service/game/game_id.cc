#include "service/game/game_id.h"

#include <algorithm>
#include <charconv>

namespace tictactoe::service {
namespace {

constexpr size_t kTextSize = 36;

bool FollowsHyphen(size_t byte) { return byte == 4 || byte == 6 || byte == 8 || byte == 10; }

}  // namespace

std::optional<GameId> GameId::Parse(std::string_view text) {
  if (text.size() != kTextSize) return std::nullopt;
  GameId id;
  const char* next = text.data();
  for (size_t i = 0; i < id.bytes.size(); ++i, next += 2) {
    if (FollowsHyphen(i) && *next++ != '-') return std::nullopt;
    if (std::from_chars(next, next + 2, id.bytes[i], 16).ptr != next + 2) return std::nullopt;
  }
  return id;
}

std::optional<GameId> GameId::FromBytes(std::string_view raw) {
  GameId id;
  if (raw.size() != id.bytes.size()) return std::nullopt;
  std::ranges::copy(raw, id.bytes.begin());
  return id;
}

uint64_t GameId::ToSeed() const {
  uint64_t seed = 0;
  for (const uint8_t byte : bytes) seed = seed * 257 + byte;
  return seed;
}

std::string GameId::ToString() const {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text(kTextSize, '-');
  for (size_t i = 0, at = 0; i < bytes.size(); ++i) {
    if (FollowsHyphen(i)) ++at;
    text[at++] = kDigits[bytes[i] >> 4];
    text[at++] = kDigits[bytes[i] & 15];
  }
  return text;
}

}  // namespace tictactoe::service
