// Makes games and rematches.
#pragma once

#include "service/play/bots.h"
#include "service/play/secrets.h"

namespace tictactoe::service {

// The player, if any, who is to have each seat of a new game.
using SeatedPlayers = std::array<std::optional<PlayerId>, 2>;

// A game that a feature makes, between players or bots.
struct Arrangement {
  GameId id;
  GameId venue;  // The game is filed under this, and has no other owner.
  Settings settings;
  SeatedPlayers players;
  Riders riders;  // Their conditions are tried once the players' rows are locked.
  std::vector<TopicId> topics;
};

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

  // Tries once, and gives null after a conflict.
  Task<absl::StatusOr<GamePtr>> Arrange(const Call& call, const Arrangement& arrangement);

 private:
  // Records a new game, unless there is no room for it. Gives null after a conflict.
  Task<absl::StatusOr<GamePtr>> Add(const Call& call, const Change& change);
  Game NewGame(const Call& call, const Settings& settings, const Owner& owner,
               const std::string& request_id, const SeatedPlayers& players) const;

  const Parts parts_;
  const std::function<GameId()> new_id_;
};

}  // namespace tictactoe::service
