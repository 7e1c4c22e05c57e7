// The server's own players.
#pragma once

#include "service/base/background.h"
#include "service/play/referee.h"
#include "service/play/search_pool.h"
#include "service/play/under_way.h"

namespace tictactoe::service {

class Bots {
 public:
  Bots(Background& background, SearchPool& pool, Referee& referee)
      : background_(background), pool_(pool), referee_(referee) {}

  // If a bot is to move in `game` and is not yet thinking, has it think and move. It never blocks.
  // If the move fails, the game is still due in the store, and the scheduler brings it back.
  void Prompt(const GamePtr& game);

 private:
  Task<> Play(GamePtr game);

  Background& background_;
  SearchPool& pool_;
  Referee& referee_;
  UnderWay thinking_;
};

}  // namespace tictactoe::service
