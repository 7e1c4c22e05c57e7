#include "service/store/survey.h"

#include "service/sql/tables.h"
#include "service/store/batch_writer.h"
#include "service/store/due.h"
#include "service/store/encoding.h"
#include "service/store/feeds.h"
#include "service/store/listings.h"
#include "service/store/tombstones.h"

namespace tictactoe::service {
namespace {

// With a stated time, each game keeps the one that it was stored with.
const Retention kAsStored = {.stated = Retention::kForEver};

using GameVisitor = std::function<absl::Status(const GameId&, const absl::StatusOr<GamePtr>&)>;

// The index names even the games on a corrupt page. If it is the index that is corrupt, SQLite's
// table has them all, so `visit` may meet a game twice.
absl::Status VisitGames(SqlConnection& sql, bool table_is_damaged, const GameVisitor& visit) {
  const auto visit_ids = [&](const SqlRows& rows) -> absl::Status {
    std::vector<GameId> ids;
    for (const SqlRow& row : rows) ids.push_back(IdOf(row[0]));
    ASSIGN_OR_RETURN(const auto games, LoadGames(sql, ids, kAsStored));
    for (size_t i = 0; i < ids.size(); ++i) RETURN_IF_ERROR(visit(ids[i], games[i]));
    return absl::OkStatus();
  };
  const auto visit_rows = [&](const SqlRows& rows) -> absl::Status {
    for (const SqlRow& row : rows) {
      RETURN_IF_ERROR(visit(IdOf(row[1]), GameOfRow({row.begin() + 1, row.end()}, kAsStored)));
    }
    return absl::OkStatus();
  };
  absl::Status status = VisitRows(sql, "SELECT id FROM games", "id", visit_ids);
  if (!table_is_damaged || sql.is_postgres() || !(status.ok() || absl::IsDataLoss(status))) {
    return status;
  }
  return VisitRows(sql, "SELECT rowid, id, version, data FROM games", "rowid", visit_rows);
}

// Whether the columns beside the game's bytes, and its listings, are what those say. A lease may
// have moved due_at.
absl::StatusOr<bool> IsFiledRightly(SqlConnection& sql, const GamePtr& game) {
  SqlStatements statements = {
      {"SELECT state, bot, deadline, owner, request_id, due_at FROM games WHERE id = $1",
       {game->id().ToBytes()}}};
  for (const SqlRow& row : ListingsOf(game)) {
    statements.push_back(
        {"SELECT id FROM listings WHERE name = $1 AND created = $2 AND id = $3", row});
  }
  ASSIGN_OR_RETURN(auto results, sql.Transact(SqlConnection::kRead, statements));
  if (std::ranges::any_of(results, &SqlRows::empty, &SqlResult::rows)) return false;
  const Setup& setup = game->setup();
  const SqlRow& stored = results[0].rows[0];
  const SqlRow expected = {static_cast<int>(game->state()),
                           IsBotGame(*game) ? 1 : 0,
                           TimeOrNull(game->deadline()),
                           setup.owner.ToBytes(),
                           setup.request_id.empty() ? SqlValue() : setup.request_id,
                           stored.back()};
  const bool is_due = DueWork(*game).second != absl::InfiniteFuture();
  return stored == expected && (!is_due || stored.back() != SqlValue());
}

absl::Status CheckTotals(SqlConnection& sql, int64_t listings, Findings& findings) {
  // Only owners' listings are counted. An older replica may write some with a short name, and a
  // player's outlast a game that was removed while damaged.
  ASSIGN_OR_RETURN(const SqlRows counted,
                   sql.Query({"SELECT count(*), CAST(coalesce(sum(bot), 0) AS bigint), "
                              "(SELECT count(*) FROM listings WHERE length(name) > 16 "
                              "AND substr(name, 17, 1) <> $1) FROM games",
                              {std::string(1, kPlayersIndex)}}));
  ASSIGN_OR_RETURN(const SqlRows totals, sql.Query({"SELECT games, bot_games FROM totals"}));
  if (totals != SqlRows{{counted[0][0], counted[0][1]}}) {
    findings.Add("totals", "the totals disagree with the games");
  }
  if (findings.faults == 0 && IntegerOf(counted[0][2]) != listings) {
    findings.Add("listings", "the listings name games that are missing");
  }
  return absl::OkStatus();
}

absl::Status CheckTombstones(SqlConnection& sql, Findings& findings) {
  if (!findings.tables.contains("tombstones")) return absl::OkStatus();
  return VisitRows(sql, "SELECT id, data FROM tombstones", "id", [&](const SqlRows& rows) {
    for (const SqlRow& row : rows) {
      if (DecodeGame(BlobOf(row[1])).ok()) continue;
      findings.Add("tombstones", "a removed game cannot be read",
                   {{"game", IdOf(row[0]).ToString()}});
    }
    return absl::OkStatus();
  });
}

// The version that the last entry for a game should have: 0 if it has been removed. Nothing if it
// cannot be read, which a reader of the feed is told.
absl::StatusOr<std::optional<int64_t>> LastVersionOf(SqlConnection& sql, const GameId& id) {
  ASSIGN_OR_RETURN(const auto games, LoadGames(sql, {&id, 1}, kAsStored));
  if (games[0].ok()) return std::optional<int64_t>((*games[0])->version());
  ASSIGN_OR_RETURN(const std::vector<GameId> removed, FindTombstones(sql, {&id, 1}));
  return removed.empty() ? std::nullopt : std::optional<int64_t>(0);
}

}  // namespace

absl::Status CheckGames(SqlConnection& sql, Findings& findings) {
  int64_t listings = 0;
  const auto check = [&](const GameId& id, const absl::StatusOr<GamePtr>& game) -> absl::Status {
    if (!game.ok()) {
      const bool newer = absl::IsUnavailable(game.status());
      findings.Add("games", newer ? "stored by a newer server" : "damaged",
                   {{"game", id.ToString()}});
      return absl::OkStatus();
    }
    ++findings.games;
    listings += 1 + std::ssize((*game)->settings().labels);
    const absl::StatusOr<bool> filed = IsFiledRightly(sql, *game);
    if (absl::IsDataLoss(filed.status()) && findings.faults > 0) return absl::OkStatus();
    RETURN_IF_ERROR(filed.status());
    if (!*filed) findings.Add("listings", "whole, but filed wrongly", {{"game", id.ToString()}});
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(VisitGames(sql, /*table_is_damaged=*/false, check));
  RETURN_IF_ERROR(CheckTotals(sql, listings, findings));
  return CheckTombstones(sql, findings);
}

absl::Status CopyGames(SqlConnection& from, SqlConnection& to, Findings& findings) {
  findings.games = 0;
  BatchWriter writer(to);
  const auto copy = [&](const GameId& id, const absl::StatusOr<GamePtr>& game) -> absl::Status {
    if (!game.ok()) return absl::OkStatus();  // The check has named it.
    const Change insertion = {.after = *game};
    const Change* const change = &insertion;
    ASSIGN_OR_RETURN(const std::vector<bool> made, writer.Commit({&change, 1}));
    if (made[0]) {
      ++findings.games;
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const std::vector<int> versions, LoadVersions(to, {&id, 1}));
    if (versions[0] == (*game)->version()) return absl::OkStatus();
    return absl::FailedPreconditionError("the destination holds another version of game " +
                                         id.ToString() + ", or another game with its request id");
  };
  const bool damaged = findings.damaged_tables.contains("games");
  const absl::Status status = VisitGames(from, damaged, copy);
  return damaged && absl::IsDataLoss(status) ? absl::OkStatus() : status;
}

absl::Status CheckFeeds(SqlConnection& sql, Findings& findings) {
  if (!findings.tables.contains("feeds")) return absl::OkStatus();
  ASSIGN_OR_RETURN(
      const SqlRows astray,
      sql.Query({"SELECT feed FROM feed_entries AS entry WHERE NOT EXISTS (SELECT 1 FROM feeds "
                 "WHERE feed = entry.feed AND entry.place > trimmed_place "
                 "AND entry.place <= last_place) LIMIT 1"}));
  if (!astray.empty()) findings.Add("feeds", "some entries belong to no feed");

  // Each game's last version so far, for one feed at a time.
  std::map<GameId, int64_t> versions;
  std::set<GameId> with_gaps;
  const auto end_feed = [&]() -> absl::Status {
    for (const auto& [id, version] : std::exchange(versions, {})) {
      ASSIGN_OR_RETURN(const std::optional<int64_t> last, LastVersionOf(sql, id));
      if (last.value_or(version) != version) with_gaps.insert(id);
    }
    return absl::OkStatus();
  };
  SqlValue feed;
  const auto follow = [&](const SqlRows& rows) -> absl::Status {
    for (const SqlRow& row : rows) {
      if (std::exchange(feed, row[0]) != row[0]) RETURN_IF_ERROR(end_feed());
      const int64_t version = IntegerOf(row[3]);
      const auto [last, is_first] = versions.try_emplace(IdOf(row[2]));
      const bool from_the_start = row[4] == SqlValue(0);
      const bool follows =
          is_first ? version == 1 || !from_the_start : version == 0 || version == last->second + 1;
      if (!follows) with_gaps.insert(last->first);
      last->second = version;
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(VisitRows(sql,
                            "SELECT feed, place, game, version, (SELECT trimmed_place FROM feeds "
                            "WHERE feeds.feed = feed_entries.feed) FROM feed_entries",
                            "feed, place", follow));
  RETURN_IF_ERROR(end_feed());
  for (const GameId& id : with_gaps) {
    findings.Add("feed_entries", "its feed has a gap", {{"game", id.ToString()}});
  }
  return absl::OkStatus();
}

absl::Status CopyFeeds(SqlConnection& from, SqlConnection& to, Findings& findings) {
  if (!findings.tables.contains("feeds")) return absl::OkStatus();
  if (!findings.damaged_tables.contains("feeds") &&
      !findings.damaged_tables.contains("feed_entries")) {
    RETURN_IF_ERROR(CopyTable(from, to, "feeds"));
    return CopyTable(from, to, "feed_entries");
  }
  // Each feed that has a game begins anew, at a mark that no cursor has. A cursor of any other feed
  // finds no row, and so expires too.
  const auto begin_anew = [&](const GameId& /*id*/, const absl::StatusOr<GamePtr>& game) {
    if (!game.ok() || !(*game)->settings().feed) return absl::OkStatus();
    const absl::Time now = absl::Now();
    return KeepFeed(to, FeedOf((*game)->setup().owner), now, now);
  };
  RETURN_IF_ERROR(VisitGames(to, /*table_is_damaged=*/false, begin_anew));
  // The removed games have lost the entries whose trimming would have ended them.
  return to
      .Write({"UPDATE tombstones SET kept_until = 0 WHERE kept_until = $1 "
              "AND id NOT IN (SELECT game FROM feed_entries)",
              {INT64_MAX}})
      .status();
}

}  // namespace tictactoe::service
