#include "service/store/backends/sql.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "service/store/encoding.h"

namespace tictactoe::service {
namespace {

constexpr size_t kMaxIdsInQuery = 256;

// A commit is sent whole, without waiting to learn which writes conflict. So each statement that
// keeps the indexes looks at the game's row to see whether it applies.
constexpr std::string_view kInsert =
    "INSERT INTO games (id, version, chore, due_at, deadline, data, state, bot, owner, request_id) "
    "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING";
constexpr std::string_view kUpdate =
    "UPDATE games SET version = $2, chore = $3, due_at = $4, deadline = $5, data = $6 "
    "WHERE id = $1 AND version = $2 - 1";
constexpr std::string_view kUpdateState =
    "UPDATE games SET version = $2, chore = $3, due_at = $4, deadline = $5, data = $6, state = $7, "
    "bot = $8 "
    "WHERE id = $1 AND version = $2 - 1";
constexpr std::string_view kErase = "DELETE FROM games WHERE id = $1 AND version = $2";
constexpr std::string_view kEnlist =
    "INSERT INTO listings (name, created, id) SELECT $1, $2, id FROM games "
    "WHERE id = $3 AND state BETWEEN $4 AND $5 ON CONFLICT DO NOTHING";
constexpr std::string_view kDelist =
    "DELETE FROM listings WHERE name = $1 AND created = $2 AND id = $3 "
    "AND NOT EXISTS (SELECT 1 FROM games WHERE id = $3 AND state BETWEEN $4 AND $5)";

SqlValue TimeOrNull(absl::Time time) {
  return time == absl::InfiniteFuture() ? SqlValue() : absl::ToUnixMicros(time);
}

// SQLite does not enforce a column's type, so a damaged file can hold any.
int64_t Integer(const SqlValue& value) {
  const auto* integer = std::get_if<int64_t>(&value);
  return integer ? *integer : 0;
}
std::string_view Blob(const SqlValue& value) {
  const auto* blob = std::get_if<std::string>(&value);
  return blob ? *blob : std::string_view();
}
GameId Id(const SqlValue& value) { return GameId::FromBytes(Blob(value)).value_or(GameId()); }

SqlStatement RowStatement(const Change& change) {
  const Game& game = change.game();
  if (!change.after) return {kErase, {game.id().ToBytes(), game.version()}};

  const auto [kind, due_at] = DueWork(game);
  SqlStatement statement = {kUpdate,
                            {game.id().ToBytes(), game.version(), static_cast<int>(kind),
                             TimeOrNull(due_at), TimeOrNull(game.turn_deadline())}};
  std::vector<SqlValue>& parameters = statement.parameters;
  parameters.emplace_back(EncodeGame(game));
  if (change.before && change.before->state() == game.state()) return statement;

  statement.text = kUpdateState;
  parameters.emplace_back(static_cast<int>(game.state()));
  parameters.emplace_back(IsBotGame(game) ? 1 : 0);
  if (change.before) return statement;

  statement.text = kInsert;
  const std::string& request_id = game.setup().request_id;
  parameters.emplace_back(game.setup().owner.ToBytes());
  parameters.push_back(request_id.empty() ? SqlValue() : request_id);
  return statement;
}

void AddListingStatements(const Change& change, std::vector<SqlStatement>& statements) {
  const auto& [before, after] = change;
  if (before && after && before->state() == after->state()) return;
  const Game& game = change.game();
  const Verifier& owner = game.setup().owner;
  // The entry belongs while the game's state is from `first` to `last`.
  const auto add = [&](std::string_view text, const std::string& index, GameState first,
                       GameState last) {
    statements.push_back({text,
                          {index, ListKey::Of(game).created, game.id().ToBytes(),
                           static_cast<int>(first), static_cast<int>(last)}});
  };
  if (!before || !after) {
    for (const auto& [key, value] : game.settings().labels) {
      add(after ? kEnlist : kDelist, LabelIndex(owner, key, value), GameState::kWaiting,
          GameState::kFinished);
    }
  }
  if (before) add(kDelist, StateIndex(owner, before->state()), before->state(), before->state());
  if (after) add(kEnlist, StateIndex(owner, after->state()), after->state(), after->state());
}

class SqlGames final : public Database {
 public:
  explicit SqlGames(std::unique_ptr<SqlConnection> connection)
      : connection_(std::move(connection)) {}

  absl::StatusOr<std::vector<absl::StatusOr<GamePtr>>> Load(std::span<const GameId> ids) override {
    ASSIGN_OR_RETURN(const auto data, Select("data", ids));
    std::vector<absl::StatusOr<GamePtr>> games;
    for (const GameId& id : ids) {
      const auto found = data.find(id);
      games.push_back(found == data.end() ? GameNotFound() : DecodeGame(Blob(found->second)));
    }
    return games;
  }

  absl::StatusOr<std::vector<int>> Versions(std::span<const GameId> ids) override {
    ASSIGN_OR_RETURN(auto found, Select("version", ids));
    std::vector<int> versions;
    for (const GameId& id : ids) versions.push_back(static_cast<int>(Integer(found[id])));
    return versions;
  }

  absl::StatusOr<GamePtr> FindRequest(const Verifier& owner,
                                      const std::string& request_id) override {
    ASSIGN_OR_RETURN(const Rows rows,
                     Query({"SELECT data FROM games WHERE owner = $1 AND request_id = $2",
                            {owner.ToBytes(), request_id}}));
    return rows.empty() ? GamePtr() : DecodeGame(Blob(rows[0][0]));
  }

  absl::StatusOr<std::vector<bool>> Commit(std::span<const Change> changes) override {
    // Every replica takes its locks in one order, so none deadlocks: games by id, then request ids.
    // A new game's id is random and contended by nobody.
    std::vector<size_t> order(changes.size());
    std::iota(order.begin(), order.end(), 0);
    const auto inserts = std::ranges::stable_partition(
        order, [&](size_t i) { return changes[i].before != nullptr; });
    std::ranges::stable_sort(inserts, {}, [&](size_t i) {
      return std::tie(changes[i].game().setup().owner.bytes, changes[i].game().setup().request_id);
    });

    std::vector<SqlStatement> statements;
    statements.reserve(2 * changes.size());
    for (const size_t i : order) statements.push_back(RowStatement(changes[i]));
    for (const Change& change : changes) AddListingStatements(change, statements);
    ASSIGN_OR_RETURN(const auto results, connection_->Transact(SqlConnection::kWrite, statements));
    std::vector<bool> made(changes.size());
    for (size_t k = 0; k < order.size(); ++k) made[order[k]] = results[k].changed == 1;
    return made;
  }

  absl::StatusOr<std::vector<ListKey>> Scan(std::span<const std::string> indexes,
                                            const ListKey& from, int limit) override {
    std::string text;
    std::vector<SqlValue> parameters = {from.created, from.id.ToBytes(), limit};
    for (const std::string& index : indexes) {
      parameters.emplace_back(index);
      absl::StrAppendFormat(
          &text,
          "%sSELECT * FROM (SELECT created, id FROM listings WHERE name = $%d AND (created, id) <= "
          "($1, $2) ORDER BY created DESC, id DESC LIMIT $3) AS part",
          text.empty() ? "" : " UNION ALL ", parameters.size());
    }
    ASSIGN_OR_RETURN(const Rows rows,
                     Query({Intern(text + " ORDER BY 1 DESC, 2 DESC LIMIT $3"), parameters}));
    std::vector<ListKey> keys;
    for (const auto& row : rows) keys.push_back({Integer(row[0]), Id(row[1])});
    return keys;
  }

  absl::StatusOr<Claimed> Claim(DueKind kind, absl::Time now, absl::Time lease_end,
                                int limit) override {
    const std::string_view claim = Intern(absl::StrCat(
        "WITH due AS MATERIALIZED (SELECT id FROM games WHERE chore = $1 AND due_at <= $2 ORDER BY "
        "due_at LIMIT $4",
        connection_->has_row_locks() ? " FOR UPDATE SKIP LOCKED" : "",
        ") UPDATE games SET due_at = CASE WHEN deadline < $3 AND deadline > $5 THEN deadline ELSE "
        "$3 END "
        "WHERE id IN (SELECT id FROM due) RETURNING data"));
    const std::array<SqlStatement, 2> statements = {{
        {claim,
         {static_cast<int>(kind), TimeOrNull(now), TimeOrNull(lease_end), limit,
          TimeOrNull(now - (lease_end - now))}},
        {"SELECT due_at FROM games WHERE chore = $1 AND due_at IS NOT NULL ORDER BY due_at LIMIT 1",
         {static_cast<int>(kind)}},
    }};
    ASSIGN_OR_RETURN(const auto results, connection_->Transact(SqlConnection::kWrite, statements));
    Claimed claimed;
    for (const auto& row : results[0].rows) claimed.games.push_back(DecodeGame(Blob(row[0])));
    for (const auto& row : results[1].rows)
      claimed.next_due = absl::FromUnixMicros(Integer(row[0]));
    return claimed;
  }

  absl::StatusOr<Totals> Count() override {
    ASSIGN_OR_RETURN(const Rows rows, Query({"SELECT games, bot_games FROM totals"}));
    if (rows.size() != 1) return absl::DataLossError("the table of totals is damaged");
    return Totals{Integer(rows[0][0]), Integer(rows[0][1])};
  }

  absl::StatusOr<std::vector<GamePtr>> Dump(const GameId& after, int limit) override {
    ASSIGN_OR_RETURN(const Rows rows,
                     Query({"SELECT id, data FROM games WHERE id > $1 ORDER BY id LIMIT $2",
                            {after.ToBytes(), limit}}));
    std::vector<GamePtr> games;
    for (const auto& row : rows) {
      absl::StatusOr<GamePtr> game = DecodeGame(Blob(row[1]));
      if (!game.ok())
        return absl::DataLossError(
            absl::StrCat(Id(row[0]).ToString(), ": ", game.status().message()));
      games.push_back(*std::move(game));
    }
    return games;
  }

 private:
  using Rows = std::vector<std::vector<SqlValue>>;

  // Keeps a statement's text for as long as the connection may refer to it.
  std::string_view Intern(std::string text) { return *texts_.insert(std::move(text)).first; }

  absl::StatusOr<Rows> Query(const SqlStatement& statement) {
    ASSIGN_OR_RETURN(auto results, connection_->Transact(SqlConnection::kRead, {&statement, 1}));
    return std::move(results[0].rows);
  }

  absl::StatusOr<absl::flat_hash_map<GameId, SqlValue>> Select(const char* column,
                                                               std::span<const GameId> ids) {
    std::vector<SqlStatement> statements;
    for (size_t first = 0; first < ids.size(); first += kMaxIdsInQuery) {
      // Padded to a power of two, so that there are few texts to prepare.
      const size_t count = std::bit_ceil(std::min(ids.size() - first, kMaxIdsInQuery));
      std::string text = absl::StrCat("SELECT id, ", column, " FROM games WHERE id IN (");
      std::vector<SqlValue> parameters;
      for (size_t i = 0; i < count; ++i) {
        absl::StrAppend(&text, "$", i + 1, i + 1 < count ? "," : ")");
        parameters.emplace_back(ids[std::min(first + i, ids.size() - 1)].ToBytes());
      }
      statements.push_back({Intern(std::move(text)), std::move(parameters)});
    }
    ASSIGN_OR_RETURN(auto results, connection_->Transact(SqlConnection::kRead, statements));
    absl::flat_hash_map<GameId, SqlValue> found;
    for (SqlResult& result : results) {
      for (auto& row : result.rows) found[Id(row[0])] = std::move(row[1]);
    }
    return found;
  }

  std::set<std::string> texts_;
  const std::unique_ptr<SqlConnection> connection_;
};

}  // namespace

std::unique_ptr<Database> SqlDatabase(std::unique_ptr<SqlConnection> connection) {
  return std::make_unique<SqlGames>(std::move(connection));
}

}  // namespace tictactoe::service
