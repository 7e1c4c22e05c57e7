// Applies the rules to stored tournaments: takes in results, pairs rounds and makes their games.
// Each step is one conditional write, so a crash, a retry or another replica repeats nothing.
#pragma once

#include "service/play/game_maker.h"
#include "service/tournaments/rules.h"
#include "service/tournaments/tables.h"

namespace tictactoe::service {

// Each method can also fail as the store does, or with TOURNAMENT_NOT_FOUND.
class Director {
 public:
  struct Parts {
    Loop& loop;  // Where rounds are paired.
    Store& store;
    Notices& notices;
    JobRunner& jobs;
    Recorder& recorder;
    GameMaker& maker;
    const Directory& directory;
    NewId new_id;
  };

  // Changes a tournament, or refuses. It must be quick, and may run more than once.
  using Edit = std::function<absl::Status(Tournament&)>;

  explicit Director(Parts parts) : parts_(std::move(parts)) {}

  // Stores the edit, and leaves what follows from it to the job. With a `newcomer`, it refuses if
  // that player is being erased.
  Task<absl::Status> Apply(const Call& call, const GameId& id, const Edit& edit,
                           std::optional<PlayerId> newcomer = std::nullopt);

  // Does all that can be done now, and gives when it has next to be done unless something happens.
  Task<absl::StatusOr<absl::Time>> Advance(const Call& call, const GameId& id);

  // As a JobRunner::Handler.
  Task<absl::StatusOr<absl::Time>> Run(const Call& call, const Job& job);

 private:
  // Takes in the outcomes that have been left, and carries on from them.
  Tournament CaughtUp(const StoredTournament& stored) const;
  // Gives false after a conflict.
  absl::StatusOr<bool> Write(SqlConnection& sql, SqlStatements statements, size_t decisive,
                             const std::vector<TopicId>& topics) const;
  // Stores `after` in place of `stored`, or with null removes it. Gives false after a conflict.
  Task<absl::StatusOr<bool>> Replace(const Call& call, const StoredTournament& stored,
                                     const Tournament* after);
  // Makes or settles each game that is still to be made. Gives false if any was not.
  Task<absl::StatusOr<bool>> MakeGames(const Call& call, const StoredTournament& stored);

  const Parts parts_;
};

}  // namespace tictactoe::service
