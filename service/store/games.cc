#include "service/store/games.h"

#include <algorithm>
#include <bit>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "service/store/due.h"
#include "service/store/encoding.h"

namespace tictactoe::service {
namespace {

constexpr size_t kMaxIdsInQuery = 256;

using RowsById = absl::flat_hash_map<GameId, SqlRow>;

// Each row is the id and then `columns`. It is empty if the database is corrupt there.
absl::StatusOr<RowsById> SelectGames(SqlConnection& sql, const char* columns,
                                     std::span<const GameId> ids) {
  absl::StatusOr<SqlRows> rows =
      SelectAmong(sql, absl::StrCat("SELECT id, ", columns, " FROM games WHERE id"), ids);
  RowsById found;
  if (rows.ok()) {
    for (SqlRow& row : *rows) found[IdOf(row[0])].swap(row);
    return found;
  }
  if (!absl::IsDataLoss(rows.status())) return rows.status();
  if (ids.size() == 1) return RowsById{{ids[0], {}}};
  for (const GameId& id : ids) {
    ASSIGN_OR_RETURN(RowsById one, SelectGames(sql, columns, {&id, 1}));
    found.merge(one);
  }
  return found;
}

// Adds chore, due_at and deadline.
void AddDueWork(const Game& game, SqlRow& parameters) {
  const auto [kind, due] = DueWork(game);
  parameters.emplace_back(static_cast<int>(kind));
  parameters.push_back(TimeOrNull(due));
  parameters.push_back(TimeOrNull(game.deadline()));
}

// Adds state and bot.
void AddState(const Game& game, SqlRow& parameters) {
  parameters.emplace_back(static_cast<int>(game.state()));
  parameters.emplace_back(IsBotGame(game) ? 1 : 0);
}

// Sets only the columns that can have changed, since each costs its indexes and triggers. Their
// parameters are added, from $4 on.
const char* UpdateFor(const Game& before, const Game& after, SqlRow& parameters) {
  parameters.emplace_back(after.version());
  parameters.emplace_back(EncodeGame(after));
  const bool same_state = after.state() == before.state();
  // A game that is written back unchanged is there to have its time mended. Work that is not expiry
  // may have been claimed, and so have a lease in place of its time.
  const auto due = DueWork(after);
  const bool same_due =
      after.version() > before.version() && due.first == DueKind::kExpire && due == DueWork(before);
  if (same_state && same_due) return "UPDATE games SET version = $4, data = $5";
  AddDueWork(after, parameters);
  if (same_state)
    return "UPDATE games SET version = $4, data = $5, chore = $6, due_at = $7, deadline = $8";
  AddState(after, parameters);
  return "UPDATE games SET version = $4, data = $5, chore = $6, due_at = $7, deadline = $8, "
         "state = $9, bot = $10";
}

// What the stored body must start with, beside having the right version. A player's seat can be
// renamed or erased with no new version, and a slower write must not bring it back.
std::string ExpectedStart(const Change& change) {
  if (change.guessed) return EncodeGame(*change.before).substr(kHeadBytes);
  return change.before->has_players() ? EncodeThroughSeats(*change.before) : "";
}

SqlStatement InsertStatement(const Game& game, const char* riders_agree) {
  const Setup& setup = game.setup();
  SqlStatement insert = {
      absl::StrCat(
          "INSERT INTO games (id, owner, request_id, version, data, chore, due_at, "
          "deadline, state, bot) SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10 WHERE true",
          riders_agree, " ON CONFLICT DO NOTHING"),
      {setup.id.ToBytes(), setup.owner.ToBytes(),
       setup.request_id.empty() ? SqlValue() : setup.request_id, game.version(), EncodeGame(game)}};
  AddDueWork(game, insert.parameters);
  AddState(game, insert.parameters);
  return insert;
}

}  // namespace

absl::StatusOr<SqlRows> SelectAmong(SqlConnection& sql, const std::string& select,
                                    std::span<const GameId> ids) {
  SqlStatements statements;
  for (size_t first = 0; first < ids.size(); first += kMaxIdsInQuery) {
    // Padded to a power of two, so that there are few texts to prepare.
    const size_t count = std::bit_ceil(std::min(ids.size() - first, kMaxIdsInQuery));
    statements.push_back({absl::StrCat(select, " IN (", Placeholders(count), ")")});
    for (size_t i = first; i < first + count; ++i) {
      statements.back().parameters.emplace_back(ids[std::min(i, ids.size() - 1)].ToBytes());
    }
  }
  SqlRows rows;
  if (statements.empty()) return rows;
  ASSIGN_OR_RETURN(auto results, sql.Transact(SqlConnection::kRead, statements));
  for (SqlResult& result : results) std::ranges::move(result.rows, std::back_inserter(rows));
  return rows;
}

absl::StatusOr<GamePtr> GameOfRow(const SqlRow& row, const Retention& retention) {
  const GameId id = IdOf(row[0]);
  const absl::StatusOr<GamePtr> game = DecodeGame(BlobOf(row[2]));
  if (absl::IsDataLoss(game.status())) return GameDamaged(id);
  RETURN_IF_ERROR(game.status());
  if ((*game)->id() != id || (*game)->version() != IntegerOf(row[1])) return GameDamaged(id);
  return retention.ApplyToStored(*game);
}

absl::StatusOr<std::vector<absl::StatusOr<GamePtr>>> LoadGames(SqlConnection& sql,
                                                               std::span<const GameId> ids,
                                                               const Retention& retention) {
  ASSIGN_OR_RETURN(const RowsById rows, SelectGames(sql, "version, data", ids));
  std::vector<absl::StatusOr<GamePtr>> games;
  for (const GameId& id : ids) {
    const auto found = rows.find(id);
    if (found == rows.end()) {
      games.emplace_back(GameNotFound());
    } else if (found->second.empty()) {
      games.emplace_back(GameDamaged(id));
    } else {
      games.push_back(GameOfRow(found->second, retention));
    }
  }
  return games;
}

absl::StatusOr<std::vector<int>> LoadVersions(SqlConnection& sql, std::span<const GameId> ids) {
  ASSIGN_OR_RETURN(RowsById rows, SelectGames(sql, "version", ids));
  std::vector<int> versions;
  for (const GameId& id : ids) {
    const SqlRow& row = rows[id];
    versions.push_back(row.empty() ? 0 : static_cast<int>(IntegerOf(row[1])));
  }
  return versions;
}

absl::StatusOr<GamePtr> FindRequest(SqlConnection& sql, const Verifier& owner,
                                    const std::string& request_id, const Retention& retention) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({"SELECT id, version, data FROM games WHERE owner = $1 AND request_id = $2",
                 {owner.ToBytes(), request_id}}));
  if (rows.empty()) return GamePtr();
  return GameOfRow(rows[0], retention);
}

absl::StatusOr<std::optional<Verifier>> FindOwner(SqlConnection& sql, const GameId& id) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query({"SELECT owner FROM games WHERE id = $1", {id.ToBytes()}}));
  if (rows.empty()) return std::optional<Verifier>();
  Verifier owner;
  std::ranges::copy(BlobOf(rows[0][0]).substr(0, owner.bytes.size()), owner.bytes.begin());
  return std::optional(owner);
}

absl::StatusOr<Totals> CountGames(SqlConnection& sql) {
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query({"SELECT games, bot_games FROM totals"}));
  if (rows.size() != 1) return absl::DataLossError("the table of totals is damaged");
  return Totals{IntegerOf(rows[0][0]), IntegerOf(rows[0][1])};
}

SqlStatement GameStillExists(const GameId& id) {
  return {"UPDATE games SET version = version WHERE id = $1 AND condition_held()", {id.ToBytes()}};
}

SqlStatement GameStatement(const Change& change, Locks locks) {
  const char* riders_agree = change.riders.conditions.empty() ? "" : " AND condition_held()";
  if (!change.before) return InsertStatement(*change.after, riders_agree);

  SqlStatement statement;
  statement.parameters.reserve(10);
  statement.parameters.emplace_back(change.id().ToBytes());
  statement.parameters.emplace_back(change.before->version());
  statement.parameters.emplace_back(ExpectedStart(change));
  const char* action = change.after ? UpdateFor(*change.before, *change.after, statement.parameters)
                                    : "DELETE FROM games";
  static_assert(kHeadBytes + 1 == 9);
  const char* unchanged =
      " WHERE id = $1 AND version = $2 AND (length($3) = 0 OR substr(data, 9, length($3)) = $3)";
  statement.text = locks == Locks::kWait
                       ? absl::StrCat(action, unchanged, riders_agree)
                       : absl::StrCat(action, " WHERE id = (SELECT id FROM games", unchanged,
                                      riders_agree, " FOR UPDATE SKIP LOCKED)");
  return statement;
}

}  // namespace tictactoe::service
