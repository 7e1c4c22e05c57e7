// How a game looks on the full screen. It is a function of the game and of this state alone.
#pragma once

#include <string>

#include "clients/cli/commands/flags.h"
#include "clients/cli/screen/cursor.h"
#include "clients/cli/session/live_game.h"

namespace tictactoe::cli {

struct GamePageState {
  Cursor cursor;
  std::string remark;
  Key confirming = kNoKey;  // The key whose action waits for a yes.
  bool helping = false;
  bool connection_lost = false;
};

void DrawGamePage(Terminal& terminal, const Flags& flags, const LiveGame& live,
                  const GamePageState& state);

// A hint in a timed game between two people would be help that the opponent cannot see. A rated
// game has none.
bool OffersHints(const LiveGame& live);

}  // namespace tictactoe::cli
