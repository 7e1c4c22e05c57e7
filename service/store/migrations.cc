#include "service/store/migrations.h"

#include <array>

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

constexpr std::array kMigrations = {
    Migration{kSqliteTables, kPostgresTables},
};

}  // namespace

std::span<const Migration> Migrations() { return kMigrations; }

}  // namespace tictactoe::service
