// A finished game, a move at a time, with the server's verdict on each.
#pragma once

#include <thread>
#include <vector>

#include "clients/cli/screen/terminal.h"
#include "clients/cli/session/connection.h"
#include "clients/cli/session/inbox.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::cli {

class ReviewPage {
 public:
  // The game must have a move.
  ReviewPage(Connection& connection, const v1::Game& game);

  void Draw(Terminal& terminal);
  void Press(Key key);

 private:
  // Null until it has arrived. `number` is from 1.
  const v1::ReviewGameResponse* VerdictOn(int number) const;
  int NextMistake() const;
  void DrawVerdict(Terminal& terminal) const;

  const Connection& connection_;
  const v1::Game game_;
  const Record record_;
  int shown_ = 1;  // How many moves are on the board.
  std::vector<v1::ReviewGameResponse> verdicts_;
  absl::Status failure_;
  Inbox inbox_;
  std::jthread fetch_;
};

}  // namespace tictactoe::cli
