// The parts of the screen that a game and its review share: the board, the players and the moves.
#pragma once

#include <array>
#include <span>
#include <string>

#include "absl/time/time.h"
#include "clients/cli/screen/terminal.h"
#include "clients/cli/text/picture.h"

namespace tictactoe::cli {

inline constexpr int kPanelColumn = 42;
inline constexpr int kPanelWidth = 36;

// The row at which the board and the panel beside it start.
inline int PanelRow(const Terminal& terminal) {
  return terminal.height() > Terminal::kLeastHeight ? 2 : 1;
}

// `game` with names short enough that a sentence about the players fits on a line.
v1::Game WithShortNames(v1::Game game);

// The variant and the clock, and the start of the id.
void DrawGameTitle(Terminal& terminal, const v1::Game& game);

// A click on a cell reads as KeyOf its move.
void DrawBoardPanel(Terminal& terminal, const v1::Game& game, Look look);
inline Key KeyOf(Move move) { return kItem + 10 * move.board + move.cell; }
inline Move MoveOf(Key key) { return MoveAt((key - kItem) / 10, (key - kItem) % 10); }

// The names, with the boards won and the clocks. A note follows each name. `now` is the server's
// time.
void DrawPlayers(Terminal& terminal, const v1::Game& game, const std::array<std::string, 2>& notes,
                 absl::Time now);

// As many of `moves` as fit, numbered in pairs. Move `current`, from 1, is among them and marked.
void DrawMoveList(Terminal& terminal, std::span<const std::string> moves, int current);

}  // namespace tictactoe::cli
