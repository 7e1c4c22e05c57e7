// What a game keeps to recognise whoever may play a seat.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>

#include "service/game/game_id.h"

namespace tictactoe::service {

using PlayerId = GameId;

// The hash of a secret, which cannot be turned back into it. For a seat that a player holds, it is
// their id and then a filler that no hash will ever end in.
struct Verifier {
  static constexpr uint8_t kFiller = 0xFF;

  static Verifier OfPlayer(const PlayerId& player) {
    Verifier verifier;
    std::fill(std::ranges::copy(player.bytes, verifier.bytes.begin()).out, verifier.bytes.end(),
              kFiller);
    return verifier;
  }
  // For the seat of a player who has been erased.
  static Verifier OfNobody() { return OfPlayer(PlayerId()); }

  // Also true of OfNobody.
  bool is_a_players() const {
    return std::ranges::all_of(std::span(bytes).subspan(sizeof(PlayerId)),
                               [](uint8_t byte) { return byte == kFiller; });
  }
  std::optional<PlayerId> player() const {
    PlayerId id;
    std::copy_n(bytes.begin(), id.bytes.size(), id.bytes.begin());
    return is_a_players() && id != PlayerId() ? std::optional(id) : std::nullopt;
  }

  std::string ToBytes() const { return {bytes.begin(), bytes.end()}; }

  // Takes the same time wherever the two differ.
  friend bool operator==(const Verifier& a, const Verifier& b) {
    unsigned difference = 0;
    for (size_t i = 0; i < a.bytes.size(); ++i) difference |= a.bytes[i] ^ b.bytes[i];
    return difference == 0;
  }

  std::array<uint8_t, 32> bytes{};
};

}  // namespace tictactoe::service
