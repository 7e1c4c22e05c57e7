#pragma once

#include <string>
#include <string_view>

#include "service/game/game.h"

namespace tictactoe::service {

std::string EncodeGame(const Game& game);

// Takes any bytes. Replays the game to check it, and refuses a damaged one or a newer format, which
// this server therefore never rewrites.
absl::StatusOr<GamePtr> DecodeGame(std::string_view bytes);

}  // namespace tictactoe::service
