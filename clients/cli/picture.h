// A game as a terminal shows it. All is drawn from the Game message; nothing here knows the rules.
#pragma once

#include <string>

#include "absl/time/time.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::cli {

// The players, the board and the last move, within 80 columns and 19 lines. Colour only repeats
// what the characters already show.
std::string DrawGame(const v1::Game& game, bool colour);

// Who is to move; or how the game ended, and then a line that ends in "NAME wins" or "draw".
std::string DescribeState(const v1::Game& game);

// "[X 04:59 | O 05:00] ", or empty if no clock is running.
std::string DrawClocks(const v1::Game& game, absl::Time now);

// One line of a listing.
std::string Summarize(const v1::Game& game);

// "Ann (X)". Like all text from here, it is safe to print.
std::string Who(const v1::Game& game, v1::Mark mark);
std::string MoveText(const v1::Move& move);

}  // namespace tictactoe::cli
