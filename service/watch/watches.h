// Starts watchers at the right place in a game, from the store and the hub together.
#pragma once

#include "service/store/store.h"
#include "service/watch/hub.h"

namespace tictactoe::service {

class Watches {
 public:
  // `places` is the supply that watchers draw on.
  Watches(const Clock& clock, ReadPool& reads, Hub& hub, FairShare& places)
      : clock_(clock), reads_(reads), hub_(hub), places_(places) {}

  // Opens and starts `cursor`, as WatchGameRequest describes.
  Task<absl::Status> Start(const Call& call, const GameId& id, int from_version, bool wait_for_game,
                           Hub::Cursor& cursor);

  // If a bot is to move in `game`, gives the game once that turn is over, or as it is while the
  // caller can still be answered.
  Task<GamePtr> AwaitBot(const Call& call, GamePtr game);

 private:
  const Clock& clock_;
  ReadPool& reads_;
  Hub& hub_;
  FairShare& places_;
};

}  // namespace tictactoe::service
