// Makes games and rematches.
#pragma once

#include "service/play/bots.h"
#include "service/play/secrets.h"

namespace tictactoe::service {

// The player, if any, who is to have each seat of a new game.
using SeatedPlayers = std::array<std::optional<PlayerId>, 2>;

// Each method can also fail as the store does, or because its caller has gone.
class GameMaker {
 public:
  struct Parts {
    Store& store;
    Recorder& recorder;
    Referee& referee;
    OutageDetector& outages;
    const Bots& bots;
    const Roster& roster;
  };

  GameMaker(const Parts& parts, std::function<GameId()> new_id)
      : parts_(parts), new_id_(std::move(new_id)) {}

  // For a repeated `request_id`, gives the game made the first time, as it is now.
  Task<absl::StatusOr<GamePtr>> Create(const Call& call, const Settings& settings,
                                       const Owner& owner, const std::string& request_id,
                                       SeatedPlayers players = {});
  // Makes the rematch of game `id`, or seats `token` in it if it has been made. Gives the rematch.
  Task<absl::StatusOr<GamePtr>> Rematch(const Call& call, const GameId& id,
                                        const std::string& token);

 private:
  // Records a new game, unless there is no room for it. Gives null after a conflict.
  Task<absl::StatusOr<GamePtr>> Add(const Call& call, const Change& change);
  Game NewGame(const Call& call, const Settings& settings, const Owner& owner,
               const std::string& request_id, const SeatedPlayers& players) const;

  const Parts parts_;
  const std::function<GameId()> new_id_;
};

}  // namespace tictactoe::service
