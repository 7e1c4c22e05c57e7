// A tournament is one row of `tournaments`, written if its version is unchanged. `entries` finds a
// player's. `tournament_games` has a row for each game from its pairing until its result has been
// taken in: the game's first commit marks it as made, and its last leaves the result there.
#pragma once

#include <map>

#include "service/api/directory.h"
#include "service/jobs/jobs.h"
#include "service/store/games.h"
#include "service/tournaments/tournament.h"

namespace tictactoe::service {

Schema TournamentsSchema();

// Its key is the tournament's id.
inline constexpr const char* kTournamentJob = "tournament";

inline Job JobFor(const GameId& tournament) { return {kTournamentJob, tournament.ToBytes()}; }

// The second also changes with each move.
inline TopicId StandingsTopic(const GameId& tournament) {
  return DeriveId(tournament, "standings");
}
inline TopicId BoardsTopic(const GameId& tournament) { return DeriveId(tournament, "boards"); }

struct StoredTournament {
  struct GameRow {
    bool made = false;
    GameOutcome outcome;
  };

  Tournament tournament;
  int64_t version = 0;
  std::map<GameId, GameRow> games;
};

absl::Status TournamentNotFound();
// As of one moment. Refuses with TOURNAMENT_NOT_FOUND.
absl::StatusOr<StoredTournament> LoadTournament(SqlConnection& sql, const GameId& id);
// Runs the rest of a query on `tournaments`, from just after its WHERE. It passes over damage.
absl::StatusOr<std::vector<TournamentHead>> SelectHeads(SqlConnection& sql,
                                                        const std::string& where,
                                                        SqlRow parameters);
// All that the player is in or has been in.
absl::StatusOr<std::vector<GameId>> FindEntries(SqlConnection& sql, const PlayerId& player);

// These change nothing if its id is taken.
SqlStatements InsertTournament(const Tournament& tournament);
// The first is a condition that holds if the last one did and `before` is still stored. The rest
// follow from the pair, and take away the rows of the games whose outcomes `after` has.
SqlStatements UpdateTournament(const StoredTournament& before, const Tournament& after);
// These change nothing unless it is still `stored`.
SqlStatements RemoveTournament(const StoredTournament& stored);
// Those of all who are shown what has changed.
std::vector<TopicId> TopicsOfChange(const Tournament& before, const Tournament& after);

// What lets a pairing's game be made, once.
Riders RidersOfNewGame(const GameId& game);
// Gives the game an outcome, unless it has been made.
SqlStatement SettleUnmade(const GameId& game, const GameOutcome& outcome);

bool EndsATournamentGame(const Change& change);
// Leaves a game's outcome for its tournament, in the commit that ends or removes it.
void AddTournamentRiders(Change& change);

}  // namespace tictactoe::service
