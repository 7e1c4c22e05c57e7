// A game's board, for both the line mode and the full screen. All is drawn from the Game message;
// nothing here knows the rules. Styles only repeat what the characters already show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clients/cli/text/style.h"
#include "tictactoe/engine/grid.h"
#include "tictactoe/engine/types.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::cli {

using Picture = std::vector<Row>;

struct Look {
  bool ascii = false;  // Picks the large marks that suit ASCII. ToAscii does the rest.
  std::optional<Move> cursor = {};
  Squares targets = 0;  // The boards in which the move under the cursor would be answered.
};

// 35 columns wide, and 15 lines high in Ultimate or 17 in classic.
Picture DrawBoard(const v1::Game& game, const Look& look);
// Where DrawBoard puts a move's cell.
Area AreaOf(Move move);

// The players, the board and the last move as text, within 80 columns and 19 lines.
std::string DrawGame(const v1::Game& game, bool colour, bool ascii);

}  // namespace tictactoe::cli
