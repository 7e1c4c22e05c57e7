// The table `games`, which has a row for each.
#pragma once

#include <vector>

#include "service/store/change.h"
#include "service/store/retention.h"

namespace tictactoe::service {

inline GameId IdOf(const SqlValue& value) {
  return GameId::FromBytes(BlobOf(value)).value_or(GameId());
}

// The rows of `select`, such as "SELECT id, at FROM table WHERE id", for each of `ids` that has
// one.
absl::StatusOr<SqlRows> SelectAmong(SqlConnection& sql, const std::string& select,
                                    std::span<const GameId> ids);

// From the columns id, version and data, which must agree. It fails with GAME_DAMAGED, or because a
// newer server stored it.
absl::StatusOr<GamePtr> GameOfRow(const SqlRow& row, const Retention& retention);

// For each id, as GameOfRow, or GAME_NOT_FOUND.
absl::StatusOr<std::vector<absl::StatusOr<GamePtr>>> LoadGames(SqlConnection& sql,
                                                               std::span<const GameId> ids,
                                                               const Retention& retention);
// For each id, the version, or 0 if there is no such game or its row cannot be read.
absl::StatusOr<std::vector<int>> LoadVersions(SqlConnection& sql, std::span<const GameId> ids);
// Null if there is no such game.
absl::StatusOr<GamePtr> FindRequest(SqlConnection& sql, const Verifier& owner,
                                    const std::string& request_id, const Retention& retention);
// Without reading the game, which may be damaged. Nothing if there is none.
absl::StatusOr<std::optional<Verifier>> FindOwner(SqlConnection& sql, const GameId& id);

struct Totals {
  int64_t games = 0;
  int64_t bot_games = 0;  // Unfinished ones.
};

// Takes the same time however many games there are.
absl::StatusOr<Totals> CountGames(SqlConnection& sql);

inline bool IsBotGame(const Game& game) {
  return game.settings().has_bot() && game.state() != GameState::kFinished;
}

// A rider's condition that the game has not been removed.
SqlStatement GameStillExists(const GameId& id);

// What a commit does about a game's row that another transaction holds.
enum class Locks : uint8_t { kWait, kSkip };

// The statement that changes one row if the change does not conflict, and the conditions of its
// riders have held.
SqlStatement GameStatement(const Change& change, Locks locks);

}  // namespace tictactoe::service
