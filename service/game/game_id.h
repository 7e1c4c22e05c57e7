#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tictactoe::service {

// A UUID. Ids compare as their bytes, and so as their text.
struct GameId {
  std::array<uint8_t, 16> bytes{};

  // Takes the 36-character form, in any letter case.
  static std::optional<GameId> Parse(std::string_view text);
  static std::optional<GameId> FromBytes(std::string_view raw);

  std::string ToString() const;
  std::string ToBytes() const { return {bytes.begin(), bytes.end()}; }
  // For choices that must differ from id to id, and be the same on every replica.
  uint64_t ToSeed() const;

  friend auto operator<=>(const GameId&, const GameId&) = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const GameId& id) {
    return Hash::combine_contiguous(std::move(hash), id.bytes.data(), id.bytes.size());
  }
};

}  // namespace tictactoe::service
