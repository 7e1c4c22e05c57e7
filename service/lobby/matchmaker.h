// Turns seeks into games. A game's commit takes its seeks and checks that its players are free, or
// does nothing, so any number of replicas can be at this at once.
#pragma once

#include "service/lobby/tables.h"
#include "service/play/game_maker.h"
#include "service/play/presence_keeper.h"

namespace tictactoe::service {

// Each method can also fail as the store does.
class Matchmaker {
 public:
  struct Parts {
    Store& store;
    Notices& notices;
    Recorder& recorder;
    GameMaker& maker;
    PresenceKeeper& presence;
    const Directory& directory;
    Metrics& metrics;
    std::function<GameId()> new_id;
    absl::Duration longest_absence;  // After which a quick seek lapses.
  };

  explicit Matchmaker(Parts parts) : parts_(std::move(parts)) {}

  // A pool's job, which closes the seeks that have lapsed and pairs the rest.
  Task<absl::StatusOr<absl::Time>> Run(const Call& call, const Job& job);

  // For a repeat, gives the same game.
  Task<absl::StatusOr<GamePtr>> Accept(const Call& call, const GameId& id, const PlayerId& player);

 private:
  // Open seeks, and what is known of their players.
  struct Pool {
    std::vector<Seek> seeks;
    Profiles profiles;
    std::map<PlayerId, absl::Time> quick_games;
  };

  // One of a game's two players. Someone who accepts has no seek.
  struct Party {
    PlayerId id;
    const Seek* seek;
  };

  // Fills in the rest of `pool` for these players.
  absl::Status LookUp(SqlConnection& sql, std::span<const PlayerId> players, Pool& pool) const;
  // Also takes them out of `pool`.
  Task<absl::Status> CloseLapsed(const Call& call, Pool& pool);
  // The first party must have a seek. Gives null after a conflict.
  Task<absl::StatusOr<GamePtr>> Start(const Call& call, const Pool& pool,
                                      std::array<Party, 2> parties);
  Task<absl::StatusOr<GamePtr>> GameOfClosed(const Call& call, const Seek& seek,
                                             const PlayerId& player);
  Metrics::Counter NewCounter(const std::string& outcome) const;

  const Parts parts_;
  const Metrics::Counter count_paired_ = NewCounter("paired");
  const Metrics::Counter count_accepted_ = NewCounter("accepted");
  const Metrics::Counter count_lapsed_ = NewCounter("lapsed");
};

}  // namespace tictactoe::service
