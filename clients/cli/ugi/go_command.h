// A game's clock, as a UGI engine is told it.
#pragma once

#include <string>

#include "absl/time/time.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::cli {

struct GoCommand {
  std::string text;
  absl::Duration expected;  // A sound engine has answered by then.
};

// For the player to move. `now` is the server's time, and `most` is --time, or zero.
GoCommand GoCommandFor(const v1::Game& game, absl::Time now, absl::Duration most);

}  // namespace tictactoe::cli
