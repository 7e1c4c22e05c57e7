#include "service/store/schema.h"

#include "service/jobs/jobs.h"
#include "service/store/feeds.h"
#include "service/store/outages.h"
#include "service/store/presence.h"
#include "service/store/survey.h"

namespace tictactoe::service {
namespace {

// Rows lie in order of creation, so the games in play share a few pages and a batch writes few.
constexpr std::string_view kSqliteTables = R"sql(
  CREATE TABLE games (
    id BLOB NOT NULL UNIQUE, version INTEGER NOT NULL, state INTEGER NOT NULL, bot INTEGER NOT NULL,
    chore INTEGER NOT NULL, due_at INTEGER, deadline INTEGER,
    owner BLOB NOT NULL, request_id BLOB, data BLOB NOT NULL);
  CREATE UNIQUE INDEX games_by_request ON games (owner, request_id) WHERE request_id IS NOT NULL;
  CREATE INDEX games_by_due ON games (chore, due_at) WHERE due_at IS NOT NULL;
  CREATE TABLE listings (
    name BLOB NOT NULL, created INTEGER NOT NULL, id BLOB NOT NULL,
    PRIMARY KEY (name, created, id)) WITHOUT ROWID;
  CREATE TABLE totals (games INTEGER NOT NULL, bot_games INTEGER NOT NULL);
  INSERT INTO totals VALUES (0, 0);
  CREATE TRIGGER count_insert AFTER INSERT ON games BEGIN
    UPDATE totals SET games = games + 1, bot_games = bot_games + new.bot; END;
  CREATE TRIGGER count_update AFTER UPDATE OF bot ON games WHEN new.bot != old.bot BEGIN
    UPDATE totals SET bot_games = bot_games + new.bot - old.bot; END;
  CREATE TRIGGER count_delete AFTER DELETE ON games BEGIN
    UPDATE totals SET games = games - 1, bot_games = bot_games - old.bot; END;
  PRAGMA user_version = 1;
)sql";

// The count is deferred to the commit, so that its one row is the last lock that any transaction
// takes.
constexpr std::string_view kPostgresTables = R"sql(
  CREATE TABLE tictactoe_schema AS SELECT 1::bigint AS version;
  CREATE TABLE games (
    id bytea PRIMARY KEY, version bigint NOT NULL, state bigint NOT NULL, bot bigint NOT NULL,
    chore bigint NOT NULL, due_at bigint, deadline bigint,
    owner bytea NOT NULL, request_id bytea, data bytea NOT NULL)
    WITH (autovacuum_vacuum_scale_factor = 0.02);
  CREATE UNIQUE INDEX games_by_request ON games (owner, request_id) WHERE request_id IS NOT NULL;
  CREATE INDEX games_by_due ON games (chore, due_at) WHERE due_at IS NOT NULL;
  CREATE TABLE listings (
    name bytea NOT NULL, created bigint NOT NULL, id bytea NOT NULL, PRIMARY KEY (name, created, id));
  CREATE TABLE totals AS SELECT 0::bigint AS games, 0::bigint AS bot_games;
  CREATE FUNCTION count_games() RETURNS trigger LANGUAGE plpgsql AS $count$ BEGIN
    UPDATE totals SET games = games + (TG_OP = 'INSERT')::int - (TG_OP = 'DELETE')::int,
                      bot_games = bot_games + coalesce(new.bot, 0) - coalesce(old.bot, 0);
    RETURN NULL;
  END $count$;
  CREATE CONSTRAINT TRIGGER count_games AFTER INSERT OR DELETE ON games
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION count_games();
  CREATE CONSTRAINT TRIGGER count_bot_games AFTER UPDATE OF bot ON games
    INITIALLY DEFERRED FOR EACH ROW WHEN (new.bot <> old.bot) EXECUTE FUNCTION count_games();
)sql";

constexpr std::string_view kSqliteFaultTables = R"sql(
  CREATE TABLE tombstones (id BLOB NOT NULL PRIMARY KEY, kept_until INTEGER NOT NULL, data BLOB NOT NULL);
  CREATE INDEX tombstones_by_age ON tombstones (kept_until);
  CREATE TABLE active_bot_games (id BLOB NOT NULL PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX active_bot_games_by_age ON active_bot_games (until);
  CREATE TABLE heartbeat (id INTEGER PRIMARY KEY, at INTEGER);
  INSERT INTO heartbeat SELECT 1, max(created) FROM listings;
  CREATE TABLE outages (ended INTEGER PRIMARY KEY, began INTEGER NOT NULL);
)sql";

// The totals become one row that is seldom written, plus a log of recent changes, which whoever
// writes every 1,024th folds into it. So no commit waits for another, and a long snapshot, as of
// pg_dump, leaves few dead rows to walk past. Only the log's last 8,192 places are read. A commit
// that stalls for longer than they take to fill is counted by the occasional fold of all.
constexpr std::string_view kPostgresFaultTables = R"sql(
  LOCK TABLE games IN SHARE ROW EXCLUSIVE MODE;
  ALTER TABLE tictactoe_schema ADD PRIMARY KEY (version);
  ALTER TABLE totals RENAME TO folded_totals;
  ALTER TABLE folded_totals ADD COLUMN id bigint PRIMARY KEY DEFAULT 1;
  CREATE TABLE total_changes (id bigserial PRIMARY KEY, games bigint NOT NULL, bot_games bigint NOT NULL);
  CREATE VIEW totals AS
    SELECT sum(games)::bigint AS games, sum(bot_games)::bigint AS bot_games FROM (
      SELECT games, bot_games FROM folded_totals UNION ALL
      SELECT games, bot_games FROM total_changes WHERE id > (SELECT max(id) FROM total_changes) - 8192) AS parts;
  CREATE OR REPLACE FUNCTION count_games() RETURNS trigger LANGUAGE plpgsql AS $count$
  DECLARE place bigint;
  BEGIN
    INSERT INTO total_changes (games, bot_games)
      VALUES ((TG_OP = 'INSERT')::int - (TG_OP = 'DELETE')::int, coalesce(new.bot, 0) - coalesce(old.bot, 0))
      RETURNING id INTO place;
    IF place % 1024 <> 0 THEN RETURN NULL; END IF;
    PERFORM FROM folded_totals FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN RETURN NULL; END IF;
    WITH folded AS (
      DELETE FROM total_changes WHERE id > CASE WHEN place % 262144 = 0 THEN 0 ELSE place - 16384 END
      RETURNING games, bot_games)
    UPDATE folded_totals SET games = games + (SELECT sum(games) FROM folded),
                             bot_games = bot_games + (SELECT sum(bot_games) FROM folded);
    RETURN NULL;
  END $count$;

  CREATE FUNCTION check_clock(server_micros bigint) RETURNS void LANGUAGE plpgsql AS $clock$
  DECLARE ahead numeric := server_micros / 1e6 - extract(epoch FROM clock_timestamp());
  BEGIN
    IF abs(ahead) > 2 THEN
      RAISE 'this server''s clock is % s % the database''s', round(abs(ahead), 1),
        CASE WHEN ahead > 0 THEN 'ahead of' ELSE 'behind' END;
    END IF;
  END $clock$;

  CREATE TABLE tombstones (id bytea PRIMARY KEY, kept_until bigint NOT NULL, data bytea NOT NULL);
  CREATE INDEX tombstones_by_age ON tombstones (kept_until);
  CREATE TABLE active_bot_games (id bytea PRIMARY KEY, until bigint NOT NULL);
  CREATE INDEX active_bot_games_by_age ON active_bot_games (until);
  CREATE TABLE heartbeat (id bigint PRIMARY KEY, at bigint);
  INSERT INTO heartbeat VALUES (1, NULL);
  CREATE TABLE outages (ended bigint PRIMARY KEY, began bigint NOT NULL);
)sql";

constexpr std::string_view kSqliteVersionTwo = R"sql(
  ALTER TABLE tombstones ADD COLUMN hidden bigint NOT NULL DEFAULT 0;
  DELETE FROM listings WHERE name = CAST('forgiving' AS BLOB);
  DELETE FROM active_bot_games;
  PRAGMA user_version = 2;
)sql";

// Replicas of release 1.1.0 may still be running. They would expire games that are now to be kept,
// so expiry is put off for a day; and they write to active_bot_games, which is otherwise unused.
constexpr std::string_view kPostgresVersionTwo = R"sql(
  UPDATE games SET due_at = extract(epoch FROM now() + '1 day') * 1e6
    WHERE chore = 1 AND due_at < (extract(epoch FROM now() + '1 day') * 1e6)::bigint;
  DELETE FROM listings WHERE name = 'forgiving';
  DELETE FROM active_bot_games;
  ALTER TABLE tombstones ADD COLUMN hidden bigint NOT NULL DEFAULT 0;
  CREATE FUNCTION condition_held() RETURNS boolean LANGUAGE sql STABLE
    AS $held$ SELECT current_setting('tictactoe.held', true) = 'true' $held$;
  UPDATE tictactoe_schema SET version = 2;
)sql";

}  // namespace

Schemas StoreSchemas() {
  const Schema games = {.migrations = {{1, kSqliteTables, kPostgresTables},
                                       {2, kSqliteFaultTables, kPostgresFaultTables},
                                       {4, kSqliteVersionTwo, kPostgresVersionTwo}},
                        .check = CheckGames,
                        // The others follow from the games.
                        .special_tables = {"games", "listings", "totals", "folded_totals",
                                           "total_changes", "active_bot_games"},
                        .copy = CopyGames};
  return {games, JobsSchema(), FeedsSchema(), OutagesSchema(), NoticeLogSchema(), PresenceSchema()};
}

}  // namespace tictactoe::service
