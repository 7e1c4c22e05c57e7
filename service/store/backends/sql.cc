#include "service/store/backends/sql.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "service/base/clock.h"
#include "service/store/backends/sql_commit.h"
#include "service/store/backends/sql_feeds.h"
#include "service/store/encoding.h"

namespace tictactoe::service {
namespace {

using Row = std::vector<SqlValue>;
using Rows = std::vector<Row>;

constexpr size_t kMaxIdsInQuery = 256;
// Skipping locks costs every change a second lookup, so it is done only for this long after one has
// been met.
constexpr std::chrono::seconds kLockMemory(5);

// A claim's new due_at. $1 is the lease's end, and $2 is a whole lease ago.
constexpr const char* kLease =
    "UPDATE games SET due_at = CASE WHEN deadline < $1 AND deadline > $2 THEN deadline "
    "ELSE $1 END ";

absl::Time TimeOf(const SqlValue& value) { return absl::FromUnixMicros(IntegerOf(value)); }

// From the columns id, version and data, which must agree.
absl::StatusOr<GamePtr> GameOf(const Row& row) {
  const GameId id = IdOf(row[0]);
  absl::StatusOr<GamePtr> game = DecodeGame(BlobOf(row[2]));
  if (absl::IsDataLoss(game.status())) return GameDamaged(id);
  if (game.ok() && ((*game)->id() != id || (*game)->version() != IntegerOf(row[1]))) {
    return GameDamaged(id);
  }
  return game;
}

// A game in a newer format is left to the replicas that can read it.
void AddClaimed(const Rows& rows, Claimed& claimed) {
  for (const Row& row : rows) {
    const absl::StatusOr<GamePtr> game = GameOf(row);
    if (game.ok()) claimed.games.push_back(*game);
    if (absl::IsDataLoss(game.status())) claimed.damaged.push_back(IdOf(row[0]));
  }
}

class SqlGames final : public Database {
 public:
  explicit SqlGames(std::shared_ptr<SqlConnection> connection)
      : connection_(std::move(connection)) {}

  absl::StatusOr<std::vector<absl::StatusOr<GamePtr>>> Load(std::span<const GameId> ids) override {
    ASSIGN_OR_RETURN(const RowsById rows, Select("version, data", ids));
    std::vector<absl::StatusOr<GamePtr>> games;
    for (const GameId& id : ids) {
      const auto found = rows.find(id);
      if (found == rows.end()) {
        games.emplace_back(GameNotFound());
      } else if (found->second.empty()) {
        games.emplace_back(GameDamaged(id));
      } else {
        games.push_back(GameOf(found->second));
      }
    }
    return games;
  }

  absl::StatusOr<GamePtr> LoadRemoved(const GameId& id) override {
    ASSIGN_OR_RETURN(const Rows rows,
                     Query({"SELECT data FROM tombstones WHERE id = $1", {id.ToBytes()}}));
    if (rows.empty()) return GameNotFound();
    absl::StatusOr<GamePtr> game = DecodeGame(BlobOf(rows[0][0]));
    if (absl::IsDataLoss(game.status())) return GameNotFound();
    return game;
  }

  absl::StatusOr<std::vector<int>> Versions(std::span<const GameId> ids) override {
    ASSIGN_OR_RETURN(RowsById rows, Select("version", ids));
    std::vector<int> versions;
    for (const GameId& id : ids) {
      const Row& row = rows[id];
      versions.push_back(row.empty() ? 0 : static_cast<int>(IntegerOf(row[1])));
    }
    return versions;
  }

  absl::StatusOr<GamePtr> FindRequest(const Verifier& owner,
                                      const std::string& request_id) override {
    ASSIGN_OR_RETURN(
        const Rows rows,
        Query({"SELECT id, version, data FROM games WHERE owner = $1 AND request_id = $2",
               {owner.ToBytes(), request_id}}));
    if (rows.empty()) return GamePtr();
    return GameOf(rows[0]);
  }

  absl::StatusOr<std::vector<bool>> Commit(std::span<const Change> changes) override {
    const SteadyTime now = std::chrono::steady_clock::now();
    absl::StatusOr<std::vector<bool>> made =
        TryCommit(changes, now < skip_locks_until_ ? Locks::kSkip : Locks::kWait);
    if (absl::IsAborted(made.status())) {
      skip_locks_until_ = now + kLockMemory;
      made = TryCommit(changes, Locks::kSkip);
    }
    if (absl::IsAborted(made.status())) return CommitEachFeedApart(changes);
    if (absl::IsDataLoss(made.status())) return CommitEachThatIsNotCorrupt(changes);
    return made;
  }

  absl::StatusOr<bool> EraseDamaged(const GameId& id,
                                    const std::optional<Verifier>& owner) override {
    ASSIGN_OR_RETURN(const Rows rows,
                     Query({"SELECT owner FROM games WHERE id = $1", {id.ToBytes()}}));
    if (rows.empty()) return false;
    Verifier stored;
    const std::string_view bytes = BlobOf(rows[0][0]).substr(0, stored.bytes.size());
    std::ranges::copy(bytes, stored.bytes.begin());
    if (owner && *owner != stored) return false;

    // Its labels are unknown, so this looks through all of the owner's indexes.
    const std::string prefix = IndexPrefix(stored);
    std::vector<SqlStatement> statements =
        DamagedRemovalStatements(FeedOf(stored), id, absl::Now());
    statements.insert(
        statements.end(),
        {
            {"DELETE FROM games WHERE id = $1", {id.ToBytes()}},
            {"DELETE FROM active_bot_games WHERE id = $1", {id.ToBytes()}},
            {"DELETE FROM listings WHERE name >= $2 AND name < $3 AND id = $1",
             {id.ToBytes(), prefix, prefix + '\xff'}},
            {"DELETE FROM listings WHERE name = $2 AND id = $1", {id.ToBytes(), kForgivingIndex}},
        });
    RETURN_IF_ERROR(connection_->Transact(SqlConnection::kWrite, statements).status());
    return true;
  }

  absl::StatusOr<bool> SetAside(const GameId& id, absl::Time expire_time) override {
    const SqlStatement statement = {
        "UPDATE games SET chore = $2, due_at = $3, deadline = NULL WHERE id = $1",
        {id.ToBytes(), static_cast<int>(DueKind::kExpire), TimeOrNull(expire_time)}};
    ASSIGN_OR_RETURN(const SqlResult result, Write(statement));
    return result.changed == 1;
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
    for (const auto& row : rows) keys.push_back({IntegerOf(row[0]), IdOf(row[1])});
    return keys;
  }

  absl::StatusOr<Claimed> Claim(DueKind kind, absl::Time now, absl::Time lease_end,
                                int limit) override {
    const Row lease = {TimeOrNull(lease_end), TimeOrNull(now - (lease_end - now))};
    const std::string_view claim = Intern(absl::StrCat(
        "WITH due AS MATERIALIZED (SELECT id FROM games WHERE chore = $3 AND due_at <= $4 ",
        "ORDER BY due_at LIMIT $5", connection_->has_row_locks() ? " FOR UPDATE SKIP LOCKED" : "",
        ") ", kLease, "WHERE id IN (SELECT id FROM due) RETURNING id, version, data"));
    const std::array<SqlStatement, 2> statements = {{
        {claim, {lease[0], lease[1], static_cast<int>(kind), TimeOrNull(now), limit}},
        {"SELECT due_at FROM games WHERE chore = $1 AND due_at IS NOT NULL ORDER BY due_at LIMIT 1",
         {static_cast<int>(kind)}},
    }};
    const auto results = connection_->Transact(SqlConnection::kWrite, statements);
    if (absl::IsDataLoss(results.status()) && !connection_->has_row_locks()) {
      return ClaimAroundCorruption(kind, now, lease, limit);
    }
    RETURN_IF_ERROR(results.status());
    Claimed claimed;
    AddClaimed((*results)[0].rows, claimed);
    for (const Row& row : (*results)[1].rows) claimed.next_due = TimeOf(row[0]);
    return claimed;
  }

  absl::StatusOr<Totals> Count() override {
    ASSIGN_OR_RETURN(const Rows rows, Query({"SELECT games, bot_games FROM totals"}));
    if (rows.size() != 1) return absl::DataLossError("the table of totals is damaged");
    return Totals{IntegerOf(rows[0][0]), IntegerOf(rows[0][1])};
  }

  absl::StatusOr<int64_t> CountActiveBotGames(absl::Time now) override {
    ASSIGN_OR_RETURN(
        const Rows rows,
        Query({"SELECT count(*) FROM active_bot_games WHERE until > $1", {TimeOrNull(now)}}));
    return IntegerOf(rows[0][0]);
  }

  absl::StatusOr<std::vector<Outage>> Beat(absl::Time now, absl::Time since) override {
    const SqlValue at = TimeOrNull(now);
    const SqlValue too_far_ahead = TimeOrNull(now + Outage::kGreatestSkew);
    const std::array<SqlStatement, 8> statements = {{
        // Takes the row's lock, so that only one replica notes an outage.
        {"UPDATE heartbeat SET at = at WHERE id = 1"},
        {"INSERT INTO outages (began, ended) SELECT at, $1 FROM heartbeat WHERE id = 1 "
         "AND at <= $2 ON CONFLICT DO NOTHING",
         {at, TimeOrNull(now - Outage::kShortest)}},
        {"UPDATE heartbeat SET at = CASE WHEN at > $1 AND at <= $2 THEN at ELSE $1 END "
         "WHERE id = 1",
         {at, too_far_ahead}},
        {"DELETE FROM outages WHERE ended < $1", {TimeOrNull(now - Outage::kRemembered)}},
        {"DELETE FROM outages WHERE ended > $1", {too_far_ahead}},
        {"DELETE FROM tombstones WHERE id IN "
         "(SELECT id FROM tombstones WHERE kept_until < $1 ORDER BY kept_until LIMIT 5000)",
         {at}},
        {Intern(absl::StrCat("DELETE FROM active_bot_games WHERE id IN (SELECT id FROM "
                             "active_bot_games WHERE until < $1 ORDER BY until LIMIT 5000",
                             connection_->has_row_locks() ? " FOR UPDATE SKIP LOCKED)" : ")")),
         {at}},
        {"SELECT began, ended FROM outages WHERE ended > $1 ORDER BY ended", {TimeOrNull(since)}},
    }};
    ASSIGN_OR_RETURN(const auto results, connection_->Transact(SqlConnection::kWrite, statements));
    std::vector<Outage> outages;
    for (const Row& row : results.back().rows) outages.push_back({TimeOf(row[0]), TimeOf(row[1])});
    return outages;
  }

  absl::StatusOr<absl::Time> LastBeat() override {
    ASSIGN_OR_RETURN(const Rows rows, Query({"SELECT max(at) FROM heartbeat"}));
    return TimeOf(rows[0][0]);
  }

  absl::StatusOr<std::vector<FeedEntry>> ReadFeed(const FeedId& feed, const FeedMark& after,
                                                  int limit) override {
    return sql_feeds::Read(*connection_, feed, after, limit);
  }

  absl::StatusOr<FeedEnds> FindFeedEnds(const FeedId& feed) override {
    return sql_feeds::FindEnds(*connection_, feed);
  }

  absl::StatusOr<bool> TrimFeeds(absl::Time before, int limit) override {
    return sql_feeds::Trim(*connection_, before, limit);
  }

  absl::StatusOr<std::vector<GameId>> Ids(const GameId& after, int limit) override {
    ASSIGN_OR_RETURN(const Rows rows,
                     Query({"SELECT id FROM games WHERE id > $1 ORDER BY id LIMIT $2",
                            {after.ToBytes(), limit}}));
    std::vector<GameId> ids;
    for (const Row& row : rows) ids.push_back(IdOf(row[0]));
    return ids;
  }

 private:
  using RowsById = absl::flat_hash_map<GameId, Row>;

  // Keeps a statement's text for as long as the connection may refer to it.
  std::string_view Intern(std::string text) { return *texts_.insert(std::move(text)).first; }

  absl::StatusOr<Rows> Query(const SqlStatement& statement) {
    ASSIGN_OR_RETURN(auto results, connection_->Transact(SqlConnection::kRead, {&statement, 1}));
    return std::move(results[0].rows);
  }

  absl::StatusOr<SqlResult> Write(const SqlStatement& statement) {
    ASSIGN_OR_RETURN(auto results, connection_->Transact(SqlConnection::kWrite, {&statement, 1}));
    return std::move(results[0]);
  }

  // Each row is the id and then `columns`. It is empty if the database is corrupt there.
  absl::StatusOr<RowsById> Select(const char* columns, std::span<const GameId> ids) {
    RowsById found;
    absl::Status status = SelectInto(columns, ids, found);
    if (absl::IsDataLoss(status)) {
      for (const GameId& id : ids) {
        absl::Status one = SelectInto(columns, {&id, 1}, found);
        if (!one.ok() && !absl::IsDataLoss(one)) return one;
        if (!one.ok()) found[id] = {};
      }
    } else if (!status.ok()) {
      return status;
    }
    return found;
  }

  absl::Status SelectInto(const char* columns, std::span<const GameId> ids, RowsById& found) {
    std::vector<SqlStatement> statements;
    for (size_t first = 0; first < ids.size(); first += kMaxIdsInQuery) {
      // Padded to a power of two, so that there are few texts to prepare.
      const size_t count = std::bit_ceil(std::min(ids.size() - first, kMaxIdsInQuery));
      std::string text = absl::StrCat("SELECT id, ", columns, " FROM games WHERE id IN (");
      std::vector<SqlValue> parameters;
      for (size_t i = 0; i < count; ++i) {
        absl::StrAppend(&text, "$", i + 1, i + 1 < count ? "," : ")");
        parameters.emplace_back(ids[std::min(first + i, ids.size() - 1)].ToBytes());
      }
      statements.push_back({Intern(std::move(text)), std::move(parameters)});
    }
    ASSIGN_OR_RETURN(auto results, connection_->Transact(SqlConnection::kRead, statements));
    for (SqlResult& result : results) {
      for (Row& row : result.rows) {
        const GameId id = IdOf(row[0]);
        found[id] = std::move(row);
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<bool>> TryCommit(std::span<const Change> changes, Locks locks) {
    const SqlCommit commit(changes, locks, connection_->has_row_locks());
    ASSIGN_OR_RETURN(const auto results, connection_->Transact(SqlConnection::kWriteWithoutWaiting,
                                                               commit.statements()));
    return commit.Made(results);
  }

  // For when a lock other than a game's is held. If it is one feed's, only that feed's games wait.
  absl::StatusOr<std::vector<bool>> CommitEachFeedApart(std::span<const Change> changes) {
    std::map<std::optional<FeedId>, std::vector<size_t>> groups;
    for (size_t i = 0; i < changes.size(); ++i) {
      std::optional<FeedId> feed;
      if (changes[i].feed_time) feed = FeedOf(changes[i].game().setup().owner);
      groups[feed].push_back(i);
    }
    std::vector<bool> made(changes.size(), false);
    if (groups.size() == 1) return made;
    for (int refused = 0; const auto& [feed, places] : groups) {
      std::vector<Change> group;
      for (const size_t place : places) group.push_back(changes[place]);
      const absl::StatusOr<std::vector<bool>> some = TryCommit(group, Locks::kSkip);
      if (absl::IsAborted(some.status())) {
        if (++refused == 2) break;  // It is a whole table, so the rest would wait in vain.
        continue;
      }
      RETURN_IF_ERROR(some.status());
      for (size_t i = 0; i < places.size(); ++i) made[places[i]] = (*some)[i];
    }
    return made;
  }

  absl::StatusOr<std::vector<bool>> CommitEachThatIsNotCorrupt(std::span<const Change> changes) {
    std::vector<bool> made;
    for (const Change& change : changes) {
      const absl::StatusOr<std::vector<bool>> one = TryCommit({&change, 1}, Locks::kWait);
      if (!one.ok() && !absl::IsDataLoss(one.status())) return one.status();
      made.push_back(one.ok() && one->front());
    }
    return made;
  }

  // For SQLite, whose index names a row without reading it. The rows on a corrupt page can never be
  // changed, so they stay at the front of the queue, and have to be passed over.
  absl::StatusOr<Claimed> ClaimAroundCorruption(DueKind kind, absl::Time now, const Row& lease,
                                                int limit) {
    ASSIGN_OR_RETURN(
        const Rows queue,
        Query({"SELECT rowid, due_at FROM games WHERE chore = $1 AND due_at IS NOT NULL "
               "ORDER BY due_at LIMIT $2",
               {static_cast<int>(kind), limit + std::ssize(corrupt_rows_)}}));
    const std::string_view claim =
        Intern(absl::StrCat(kLease, "WHERE rowid = $3 RETURNING id, version, data"));
    Claimed claimed;
    for (const Row& row : queue) {
      if (corrupt_rows_.contains(row[0])) continue;
      claimed.next_due = std::min(claimed.next_due, TimeOf(row[1]));
      if (TimeOf(row[1]) > now) break;
      const absl::StatusOr<SqlResult> result = Write({claim, {lease[0], lease[1], row[0]}});
      if (!result.ok() && !absl::IsDataLoss(result.status())) return result.status();
      if (result.ok()) {
        AddClaimed(result->rows, claimed);
      } else {
        corrupt_rows_.insert(row[0]);
      }
    }
    return claimed;
  }

  std::set<std::string> texts_;
  const std::shared_ptr<SqlConnection> connection_;
  SteadyTime skip_locks_until_;
  std::set<SqlValue> corrupt_rows_;
};

}  // namespace

std::unique_ptr<Database> SqlDatabase(std::shared_ptr<SqlConnection> connection) {
  return std::make_unique<SqlGames>(std::move(connection));
}

}  // namespace tictactoe::service
