// The table `seeks`, and `quick_games`, which says who is at the board against another player.
#pragma once

#include <map>

#include "service/api/directory.h"
#include "service/jobs/jobs.h"
#include "service/lobby/seek.h"
#include "service/store/games.h"

namespace tictactoe::service {

Schema LobbySchema();

// Each pool with an open seek has one job, whose key is the pool.
inline constexpr const char* kPoolJob = "pool";
inline constexpr int kMostOpenSeeks = 10;

// Those of all who are shown the seek.
void AddTopicsOf(const Seek& seek, std::vector<TopicId>& topics);

// Runs the rest of a query on `seeks`, from just after its WHERE.
absl::StatusOr<std::vector<Seek>> SelectSeeks(SqlConnection& sql, const std::string& where,
                                              SqlRow parameters);

// Refuses with SEEK_NOT_FOUND.
absl::StatusOr<Seek> FindSeek(SqlConnection& sql, const GameId& id);
absl::Status SeekNotFound();

// Adds it, if the last condition held, its id is new and the player has room for it.
SqlStatement InsertSeekIfHeld(const Seek& seek);
// Closes it, if it is open.
SqlStatement CloseSeek(const GameId& id, SeekState state, absl::Time now);
SqlStatement ForgetOldClosedSeeks(absl::Time now);

// Adds what has a new game take an open seek.
void AddTaking(const Seek& seek, const GameId& game, absl::Time now, Riders& riders);
// A condition that the player is in no quick game. Their row must have been locked.
SqlStatement IsInNoQuickGame(const PlayerId& player, const GameId& seek, absl::Time now);
// For each of them who is in one, when the latest began.
absl::StatusOr<std::map<PlayerId, absl::Time>> FindQuickGames(SqlConnection& sql,
                                                              std::span<const PlayerId> players,
                                                              absl::Time now);

// Keeps `quick_games` true, and has a room's lobby told of its games' changes.
void AddLobbyRiders(Change& change);

}  // namespace tictactoe::service
