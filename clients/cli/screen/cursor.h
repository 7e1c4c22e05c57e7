// The move that the player is about to make, as arrows and digits choose it.
#pragma once

#include <optional>
#include <string>

#include "clients/cli/screen/terminal.h"
#include "tictactoe/engine/position.h"

namespace tictactoe::cli {

class Cursor {
 public:
  // Starts a turn in `position`, on a free cell near the last.
  void Enter(const Position& position);
  void MoveTo(Move move);
  // Follows an arrow, or a key of a move as it is typed at the prompt. False for any other key.
  bool Press(Key key);

  // It may be a cell that cannot be played.
  Move cell() const { return cell_; }
  const std::string& typed() const { return typed_; }
  // What Enter would play. Nothing while only a part of a move has been typed.
  std::optional<Move> choice() const;
  const Position& position() const { return position_; }

 private:
  void Step(int rows, int columns);
  void Type(char digit);
  void FollowTyping();

  Position position_;
  Move cell_ = MoveAt(5, 5);
  std::string typed_;
};

}  // namespace tictactoe::cli
