// One engine's process, for one game of a match.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/process.h"
#include "tictactoe/engine/position.h"

namespace tictactoe::match {

class Player {
 public:
  // A legal move, or else why the engine forfeits.
  struct Answer {
    std::optional<Move> move = {};
    std::string fault = {};
  };

  // `spec` is ugi[,OPTION=VALUE...]:COMMAND or codingame:COMMAND.
  static bool IsSpec(const std::string& spec);

  Player(const std::string& spec, Tiebreak tiebreak, int move_milliseconds);

  // `moves` lead to `position`. Lines that hold no move are passed over.
  //
  // CodinGame's protocol cannot set up a position, so a `dictated` move is offered as the only one.
  // An engine that ignores the offer may answer with another.
  Answer Choose(const std::vector<Move>& moves, const Position& position,
                std::optional<Move> dictated);

 private:
  Answer AwaitAnswer(const Position& position);

  testing::Process process_;
  const bool ugi_;
  const int move_milliseconds_;
};

}  // namespace tictactoe::match
