#pragma once

#include <string>
#include <string_view>

#include "service/game/game.h"

namespace tictactoe::service {

inline constexpr uint32_t kOldestFormat = 1;
inline constexpr uint32_t kNewestFormat = 3;

std::string EncodeGame(const Game& game);

// An encoding is this many bytes of format and checksum, and then its body.
inline constexpr size_t kHeadBytes = 8;
// The start of the body, as far as the end of the seats.
std::string EncodeThroughSeats(const Game& game);

// Takes any bytes, and checks them by their checksum, if they have one, and by replaying the game.
// Damage is DATA_LOSS. A newer format is STORE_UNAVAILABLE, so this server never rewrites it.
absl::StatusOr<GamePtr> DecodeGame(std::string_view bytes);

}  // namespace tictactoe::service
