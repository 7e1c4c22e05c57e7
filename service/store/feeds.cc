#include "service/store/feeds.h"

#include "service/store/listings.h"
#include "service/store/survey.h"
#include "service/store/tombstones.h"

namespace tictactoe::service {
namespace {

constexpr std::string_view kSqliteFeedTables = R"sql(
  CREATE TABLE feeds (
    feed BLOB NOT NULL PRIMARY KEY, last_place INTEGER NOT NULL,
    trimmed_place INTEGER NOT NULL, trimmed_at INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE feed_entries (
    feed BLOB NOT NULL, place INTEGER NOT NULL, at INTEGER NOT NULL, game BLOB NOT NULL,
    version INTEGER NOT NULL, PRIMARY KEY (feed, place)) WITHOUT ROWID;
  CREATE INDEX feed_entries_by_age ON feed_entries (at);
)sql";

constexpr std::string_view kPostgresFeedTables = R"sql(
  CREATE TABLE feeds (
    feed bytea PRIMARY KEY, last_place bigint NOT NULL,
    trimmed_place bigint NOT NULL, trimmed_at bigint NOT NULL) WITH (fillfactor = 50);
  CREATE TABLE feed_entries (
    feed bytea NOT NULL, place bigint NOT NULL, at bigint NOT NULL, game bytea NOT NULL,
    version bigint NOT NULL, PRIMARY KEY (feed, place));
  CREATE INDEX feed_entries_by_age ON feed_entries (at);
)sql";

// Readers have a week to come back, and so to keep their feeds.
constexpr std::string_view kSqliteForgetOldFeeds = R"sql(
  INSERT INTO jobs SELECT CAST('forget feed' AS BLOB), feed,
    strftime('%s', 'now', '+7 days') * 1000000, 0 FROM feeds;
)sql";
constexpr std::string_view kPostgresForgetOldFeeds = R"sql(
  INSERT INTO jobs SELECT 'forget feed', feed, extract(epoch FROM now() + '7 days') * 1e6, 0 FROM feeds;
)sql";

// $2 is how many of the places taken come after this one.
constexpr const char* kEnter =
    "INSERT INTO feed_entries (feed, place, at, game, version) "
    "SELECT feed, last_place - $2, $3, $4, $5 FROM feeds WHERE feed = $1 AND ";
constexpr const char* kFindTrimmed = "SELECT trimmed_place, trimmed_at FROM feeds WHERE feed = $1";
constexpr const char* kLockFeed = "UPDATE feeds SET last_place = last_place WHERE feed = $1";

FeedMark FirstMark(const SqlResult& result, const FeedMark& otherwise = {}) {
  if (result.rows.empty()) return otherwise;
  return {IntegerOf(result.rows[0][0]), IntegerOf(result.rows[0][1])};
}

}  // namespace

Schema FeedsSchema() {
  return {.migrations = {{3, kSqliteFeedTables, kPostgresFeedTables},
                         {6, kSqliteForgetOldFeeds, kPostgresForgetOldFeeds}},
          .check = CheckFeeds,
          .special_tables = {"feeds", "feed_entries"},
          .copy = CopyFeeds};
}

FeedId FeedOf(const Verifier& owner) { return IdOf(IndexPrefix(owner)); }

FeedWrites::FeedWrites(std::span<const Change* const> changes) {
  for (const Change* change : changes) {
    if (!change->feed_time) continue;
    Feed& feed = feeds_[FeedOf(change->game().setup().owner)];
    ++feed.places_left;
    if (!change->before) feed.new_game_time = change->feed_time;
  }
}

SqlStatements FeedWrites::TakePlaces() const {
  SqlStatements statements;
  for (const auto& [id, feed] : feeds_) {
    statements.push_back(
        {"INSERT INTO feeds (feed, last_place, trimmed_place, trimmed_at) VALUES ($1, $2, 0, 0) "
         "ON CONFLICT (feed) DO UPDATE SET last_place = feeds.last_place + $2",
         {id.ToBytes(), feed.places_left}});
    if (feed.new_game_time) {
      statements.push_back(LeaveJob({kForgetFeed, id.ToBytes(), *feed.new_game_time}));
    }
  }
  return statements;
}

void FeedWrites::AddEntry(const Change& change, SqlStatements& writes) {
  if (!change.feed_time) return;
  const FeedId feed = FeedOf(change.game().setup().owner);
  writes.push_back({std::string(kEnter) + "condition_held()",
                    {feed.ToBytes(), --feeds_[feed].places_left, TimeOrNull(*change.feed_time),
                     change.id().ToBytes(), change.after ? change.after->version() : 0}});
}

SqlStatements EnterDamagedRemoval(const FeedId& feed, const GameId& id, absl::Time now) {
  return {{"UPDATE feeds SET last_place = last_place + 1 WHERE feed = $1", {feed.ToBytes()}},
          {std::string(kEnter) +
               "EXISTS (SELECT 1 FROM games WHERE id = $4) "
               "AND EXISTS (SELECT 1 FROM feed_entries WHERE feed = $1 AND game = $4)",
           {feed.ToBytes(), 0, TimeOrNull(now), id.ToBytes(), 0}}};
}

absl::StatusOr<std::vector<FeedEntry>> ReadFeed(SqlConnection& sql, const FeedId& feed,
                                                const FeedMark& after, int limit) {
  // The trimmed mark is read second, so that it shows any trimming which the first read met.
  const SqlStatements statements = {
      {"SELECT place, at, game, version FROM feed_entries WHERE feed = $1 AND place >= $2 "
       "ORDER BY place LIMIT $3",
       {feed.ToBytes(), after.place, limit + 1}},
      {kFindTrimmed, {feed.ToBytes()}}};
  ASSIGN_OR_RETURN(const auto results, sql.Transact(SqlConnection::kRead, statements));
  bool known = FirstMark(results[1]) == after;
  std::vector<FeedEntry> entries;
  for (const SqlRow& row : results[0].rows) {
    const FeedMark mark = {IntegerOf(row[0]), IntegerOf(row[1])};
    if (mark.place == after.place) {
      known = mark == after;
    } else if (std::ssize(entries) < limit) {
      entries.push_back({mark, IdOf(row[2]), static_cast<int>(IntegerOf(row[3]))});
    }
  }
  if (known) return entries;
  return Refuse(Reason::kCursorExpired,
                "This feed cannot go on from that cursor without a gap. Watch it again with "
                "from_now, and then read the games with ListGames.");
}

absl::StatusOr<FeedEnds> FindFeedEnds(SqlConnection& sql, const FeedId& feed) {
  const SqlStatements statements = {
      {"SELECT place, at FROM feed_entries WHERE feed = $1 ORDER BY place DESC LIMIT 1",
       {feed.ToBytes()}},
      {kFindTrimmed, {feed.ToBytes()}}};
  ASSIGN_OR_RETURN(const auto results, sql.Transact(SqlConnection::kRead, statements));
  const FeedMark trimmed = FirstMark(results[1]);
  return FeedEnds{trimmed, FirstMark(results[0], trimmed)};
}

absl::StatusOr<std::map<FeedId, int64_t>> FindLastPlaces(SqlConnection& sql,
                                                         std::span<const FeedId> feeds) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   SelectAmong(sql, "SELECT feed, last_place FROM feeds WHERE feed", feeds));
  std::map<FeedId, int64_t> places;
  for (const SqlRow& row : rows) places[IdOf(row[0])] = IntegerOf(row[1]);
  return places;
}

absl::StatusOr<bool> TrimFeeds(SqlConnection& sql, absl::Time before, int limit) {
  ASSIGN_OR_RETURN(
      const SqlRows old,
      sql.Query({"SELECT feed, place, at FROM feed_entries WHERE at < $1 ORDER BY at LIMIT $2",
                 {TimeOrNull(before), limit}}));
  std::map<SqlValue, FeedMark> last_to_go;
  for (const SqlRow& row : old) {
    FeedMark& last = last_to_go[row[0]];
    if (IntegerOf(row[1]) > last.place) last = {IntegerOf(row[1]), IntegerOf(row[2])};
  }
  if (last_to_go.empty()) return false;

  SqlStatements statements;
  for (const auto& [feed, last] : last_to_go) {
    statements.push_back(
        {"UPDATE feeds SET trimmed_place = $2, trimmed_at = $3 "
         "WHERE feed = $1 AND trimmed_place < $2",
         {feed, last.place, last.time}});
    statements.push_back(
        {"UPDATE tombstones SET kept_until = $3 WHERE id IN "
         "(SELECT game FROM feed_entries WHERE feed = $1 AND place <= $2 AND version = 0)",
         {feed, last.place, TimeOrNull(before + kTombstoneLife)}});
    statements.push_back(
        {"DELETE FROM feed_entries WHERE feed = $1 AND place <= $2", {feed, last.place}});
  }
  RETURN_IF_ERROR(sql.Transact(SqlConnection::kWrite, statements).status());
  return std::ssize(old) == limit;
}

absl::StatusOr<bool> ForgetFeed(SqlConnection& sql, const Job& job) {
  const SqlStatements statements = {
      {kLockFeed, {job.key}},
      StillRunning(job),
      // A feed's id is also the prefix of its owner's indexes.
      {"DELETE FROM feeds WHERE feed = $1 AND condition_held() "
       "AND NOT EXISTS (SELECT 1 FROM feed_entries WHERE feed = $1) "
       "AND NOT EXISTS (SELECT 1 FROM listings WHERE name >= $1 AND name < $2)",
       {job.key, job.key + '\xff'}}};
  ASSIGN_OR_RETURN(const auto results, sql.Transact(SqlConnection::kWrite, statements));
  return results.front().changed == 0 || results.back().changed == 1;
}

absl::Status KeepFeed(SqlConnection& sql, const FeedId& feed, absl::Time until,
                      std::optional<absl::Time> start) {
  SqlStatements statements;
  if (start) {
    statements.push_back(
        {"INSERT INTO feeds (feed, last_place, trimmed_place, trimmed_at) VALUES ($1, 0, 0, $2) "
         "ON CONFLICT DO NOTHING",
         {feed.ToBytes(), TimeOrNull(*start)}});
  }
  statements.push_back({kLockFeed, {feed.ToBytes()}, SqlStatement::kCondition});
  statements.push_back(LeaveJobIfHeld({kForgetFeed, feed.ToBytes(), until}));
  return sql.Transact(SqlConnection::kWrite, statements).status();
}

}  // namespace tictactoe::service
