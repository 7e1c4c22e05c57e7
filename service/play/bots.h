// The server's own players.
#pragma once

#include "service/base/background.h"
#include "service/play/referee.h"
#include "service/play/turn_set.h"
#include "service/search/search_pool.h"

namespace tictactoe::service {

class Bots {
 public:
  // `max_turns` bots may be thinking, or waiting to, at once.
  Bots(Background& background, SearchPool& pool, Referee& referee, int64_t max_turns)
      : background_(background), pool_(pool), referee_(referee), turns_(max_turns) {}

  // If a bot is to move in `game` and is not yet thinking, has it think and move, out of `party`'s
  // share. It never blocks. If the move fails, or there is no room for it, the game is still due in
  // the store, and the scheduler brings it back.
  void Prompt(const GamePtr& game, const std::string& party);
  // LIMIT_REACHED if a bot of this caller's would find no room to think.
  absl::Status CheckRoom(const Call& call) const;

  int64_t turns() const { return turns_.used(); }

 private:
  Task<> Play(GamePtr game, std::string party);
  Task<absl::StatusOr<Move>> Think(const GamePtr& game, const std::string& party);

  Background& background_;
  SearchPool& pool_;
  Referee& referee_;
  FairShare turns_;
  TurnSet begun_;
};

}  // namespace tictactoe::service
