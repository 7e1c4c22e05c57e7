// Runs commands: load, decide, commit, tell, answer. The rules themselves are all in Decide.
#pragma once

#include <functional>
#include <string>

#include "service/game/decide.h"
#include "service/play/secrets.h"
#include "service/store/store.h"
#include "service/watch/hub.h"

namespace tictactoe::service {

// Wall time, in whole microseconds as it is stored.
using WallClock = std::function<absl::Time()>;

// No method blocks, and each `done` runs once, as Store's do.
class Referee {
 public:
  // `on_change` hears of each durable change made here, with no game for a removal.
  Referee(Store& store, Hub& hub, WallClock now, absl::Duration retention,
          std::function<void(const GameId&, const GamePtr&)> on_change);

  // For a repeated `request_id`, gives the game made the first time, as it is now.
  void Create(const Settings& settings, const Owner& owner, const std::string& request_id,
              Done<GamePtr> done);

  // Gives the game after the command.
  void Run(const GameId& id, Command command, Done<GamePtr> done);

  void Delete(const GameId& id, const Verifier& owner, std::function<void(absl::Status)> done);
  // Removes the game only if `game` is still its newest version; gives whether it did.
  void Erase(const GamePtr& game, Done<bool> done);

  // If a bot is to move in `game`, waits for the next version, but no later than `limit`.
  void AwaitBot(const GamePtr& game, SteadyTime limit, std::function<void(const GamePtr&)> done);

 private:
  void Announce(const GamePtr& game);

  Store& store_;
  Hub& hub_;
  const WallClock now_;
  const absl::Duration retention_;
  const std::function<void(const GameId&, const GamePtr&)> on_change_;
};

}  // namespace tictactoe::service
