#include "service/store/backends/sql_feeds.h"

#include <map>

#include "absl/strings/str_cat.h"

namespace tictactoe::service {
namespace {

// Takes the feed's lock, and $2 places in it.
constexpr std::string_view kTakePlaces =
    "INSERT INTO feeds (feed, last_place, trimmed_place, trimmed_at) VALUES ($1, $2, 0, 0) "
    "ON CONFLICT (feed) DO UPDATE SET last_place = feeds.last_place + $2";

// $2 is how many of the places taken come after this one.
std::string EnterIf(const std::string& condition) {
  return "INSERT INTO feed_entries (feed, place, at, game, version) "
         "SELECT feed, last_place - $2, $3, $4, $5 FROM feeds WHERE feed = $1 AND " +
         condition;
}

// Whoever changes a feed's game holds the feed's lock, so what these find cannot change before the
// game's own statement runs. A locked row can be let go meanwhile, which WasEntered guards against.
const std::string kFindUnchanged =
    "SELECT 1 FROM games WHERE id = $4 AND version = $6 AND (length($7) = 0 OR data = $7)";
const std::string kEnterChange = EnterIf("EXISTS (" + kFindUnchanged + ")");
const std::string kEnterUnlockedChange =
    EnterIf("EXISTS (" + kFindUnchanged + " FOR UPDATE SKIP LOCKED)");
const std::string kEnterRematch = EnterIf(
    "NOT EXISTS (SELECT 1 FROM games WHERE id = $4) "
    "AND NOT EXISTS (SELECT 1 FROM tombstones WHERE id = $4)");
// Any other new game has an id that no other transaction knows.
const std::string kEnterNewGame = EnterIf("EXISTS (SELECT 1 FROM games WHERE id = $4)");
const std::string kEnterDamagedRemoval = EnterIf(
    "EXISTS (SELECT 1 FROM games WHERE id = $4) "
    "AND EXISTS (SELECT 1 FROM feed_entries WHERE feed = $1 AND game = $4)");

constexpr std::string_view kFindTrimmed =
    "SELECT trimmed_place, trimmed_at FROM feeds WHERE feed = $1";

FeedMark FirstMark(const SqlResult& result, const FeedMark& otherwise = {}) {
  if (result.rows.empty()) return otherwise;
  return {IntegerOf(result.rows[0][0]), IntegerOf(result.rows[0][1])};
}

}  // namespace

FeedStatements::FeedStatements(std::span<const Change> changes, Locks locks) {
  std::map<FeedId, int64_t> places;  // In the one order in which all replicas lock them.
  for (const Change& change : changes) {
    if (change.feed_time) ++places[FeedOf(change.game().setup().owner)];
  }
  for (const auto& [feed, count] : places)
    counters.push_back({kTakePlaces, {feed.ToBytes(), count}});

  for (const Change& change : changes) {
    places_after.push_back(0);
    if (!change.feed_time) continue;
    const FeedId feed = FeedOf(change.game().setup().owner);
    places_after.back() = --places[feed];
    std::vector<SqlValue> parameters = {feed.ToBytes(), places_after.back(),
                                        TimeOrNull(*change.feed_time), change.id().ToBytes(),
                                        change.after ? change.after->version() : 0};
    if (change.before) {
      parameters.emplace_back(change.before->version());
      parameters.emplace_back(GuessedData(change));
      const std::string& text = locks == Locks::kWait ? kEnterChange : kEnterUnlockedChange;
      before_rows.push_back({text, std::move(parameters)});
    } else if (change.after->setup().origin) {
      before_rows.push_back({kEnterRematch, std::move(parameters)});
    } else {
      after_rows.push_back({kEnterNewGame, std::move(parameters)});
    }
  }
}

std::string WasEntered(int first) {
  return absl::StrCat("EXISTS (SELECT 1 FROM feed_entries WHERE feed = $", first,
                      " AND place = (SELECT last_place - $", first + 1,
                      " FROM feeds WHERE feed = $", first, "))");
}

std::vector<SqlStatement> DamagedRemovalStatements(const FeedId& feed, const GameId& id,
                                                   absl::Time now) {
  return {{"UPDATE feeds SET last_place = last_place + 1 WHERE feed = $1", {feed.ToBytes()}},
          {kEnterDamagedRemoval, {feed.ToBytes(), 0, TimeOrNull(now), id.ToBytes(), 0}}};
}

namespace sql_feeds {

absl::StatusOr<std::vector<FeedEntry>> Read(SqlConnection& connection, const FeedId& feed,
                                            const FeedMark& after, int limit) {
  // The trimmed mark is read second, so that it shows any trimming which the first read met.
  const std::array<SqlStatement, 2> statements = {{
      {"SELECT place, at, game, version FROM feed_entries WHERE feed = $1 AND place >= $2 "
       "ORDER BY place LIMIT $3",
       {feed.ToBytes(), after.place, limit + 1}},
      {kFindTrimmed, {feed.ToBytes()}},
  }};
  ASSIGN_OR_RETURN(const auto results, connection.Transact(SqlConnection::kRead, statements));
  bool known = FirstMark(results[1]) == after;
  std::vector<FeedEntry> entries;
  for (const std::vector<SqlValue>& row : results[0].rows) {
    const FeedMark mark = {IntegerOf(row[0]), IntegerOf(row[1])};
    if (mark.place == after.place) {
      known = mark == after;
    } else if (std::ssize(entries) < limit) {
      entries.push_back({mark, IdOf(row[2]), static_cast<int>(IntegerOf(row[3]))});
    }
  }
  if (!known) return CursorExpired();
  return entries;
}

absl::StatusOr<FeedEnds> FindEnds(SqlConnection& connection, const FeedId& feed) {
  const std::array<SqlStatement, 2> statements = {{
      {"SELECT place, at FROM feed_entries WHERE feed = $1 ORDER BY place DESC LIMIT 1",
       {feed.ToBytes()}},
      {kFindTrimmed, {feed.ToBytes()}},
  }};
  ASSIGN_OR_RETURN(const auto results, connection.Transact(SqlConnection::kRead, statements));
  const FeedMark trimmed = FirstMark(results[1]);
  return FeedEnds{trimmed, FirstMark(results[0], trimmed)};
}

absl::StatusOr<bool> Trim(SqlConnection& connection, absl::Time before, int limit) {
  const SqlStatement find = {
      "SELECT feed, place, at FROM feed_entries WHERE at < $1 ORDER BY at LIMIT $2",
      {TimeOrNull(before), limit}};
  ASSIGN_OR_RETURN(const auto found, connection.Transact(SqlConnection::kRead, {&find, 1}));
  std::map<FeedId, FeedMark> last_to_go;
  for (const std::vector<SqlValue>& row : found[0].rows) {
    FeedMark& last = last_to_go[IdOf(row[0])];
    if (IntegerOf(row[1]) > last.place) last = {IntegerOf(row[1]), IntegerOf(row[2])};
  }
  if (last_to_go.empty()) return false;

  std::vector<SqlStatement> statements;
  const auto for_each_feed = [&](std::string_view text, const auto& third_parameter) {
    for (const auto& [feed, last] : last_to_go) {
      statements.push_back({text, {feed.ToBytes(), last.place, third_parameter(last)}});
    }
  };
  for_each_feed(
      "UPDATE feeds SET trimmed_place = $2, trimmed_at = $3 WHERE feed = $1 AND trimmed_place < $2",
      std::mem_fn(&FeedMark::time));
  for_each_feed(
      "UPDATE tombstones SET kept_until = $3 WHERE id IN "
      "(SELECT game FROM feed_entries WHERE feed = $1 AND place <= $2 AND version = 0)",
      [&](const FeedMark&) { return TimeOrNull(before + kTombstoneLife); });
  for (const auto& [feed, last] : last_to_go) {
    statements.push_back(
        {"DELETE FROM feed_entries WHERE feed = $1 AND place <= $2", {feed.ToBytes(), last.place}});
  }
  RETURN_IF_ERROR(connection.Transact(SqlConnection::kWrite, statements).status());
  return std::ssize(found[0].rows) == limit;
}

}  // namespace sql_feeds
}  // namespace tictactoe::service
