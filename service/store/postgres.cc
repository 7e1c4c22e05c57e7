#include "service/store/postgres.h"

#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "service/store/libpq.h"

namespace tictactoe::service {
namespace {

using namespace std::chrono_literals;

constexpr auto kHintSpacing = 4ms;  // Under load, changes share a notification for this long.
constexpr size_t kMaxPayloadBytes = 7900;  // PostgreSQL takes under 8000.
constexpr size_t kMaxUnsentHints = 10'000;

// The lock makes replicas that start together take turns. The count is deferred to the commit, so
// that its one row is the last lock that any transaction takes.
constexpr std::string_view kPostgresSchema = R"sql(
DO $schema$ BEGIN
  PERFORM pg_advisory_xact_lock(1953789031);
  IF EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'tictactoe_schema') THEN
    RETURN;
  END IF;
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
END $schema$)sql";

// Starts each payload, so that a replica can skip its own.
const std::string& Signature() {
  static const std::string signature = absl::StrCat(std::random_device()(), ":");
  return signature;
}

void Listen(const std::stop_token& stop, const std::string& url,
            const std::function<void(const GameId&)>& on_hint) {
  PostgresConnection connection(url);
  const SqlStatement listen = {"LISTEN tictactoe"};
  while (!stop.stop_requested()) {
    if (!connection.Transact(SqlConnection::kWrite, {&listen, 1}).ok()) {
      std::this_thread::sleep_for(100ms);
      continue;
    }
    // Listening again after a long silence finds out a connection that died without a word.
    for (int silences = 0; silences < 300 && !stop.stop_requested();) {
      const absl::StatusOr<std::vector<std::string>> payloads = connection.Receive(100ms);
      if (!payloads.ok()) break;
      silences = payloads->empty() ? silences + 1 : 0;
      for (const std::string& payload : *payloads) {
        if (payload.starts_with(Signature())) continue;
        for (const absl::string_view word : absl::StrSplit(payload, ' ')) {
          if (const auto id = GameId::Parse({word.data(), word.size()})) on_hint(*id);
        }
      }
    }
  }
}

}  // namespace

absl::StatusOr<Backend> OpenPostgres(const std::string& url, int writers) {
  auto first = std::make_unique<PostgresConnection>(url);
  const std::array<SqlStatement, 2> statements = {
      {{kPostgresSchema}, {"SELECT max(version) FROM tictactoe_schema"}}};
  ASSIGN_OR_RETURN(const auto results, first->Transact(SqlConnection::kWrite, statements));
  if (results[1].rows[0][0] != SqlValue(kSchemaVersion)) {
    return absl::FailedPreconditionError(
        absl::StrCat("a newer server wrote it (this one reads format ", kSchemaVersion, ")"));
  }
  Backend backend = {.reader = SqlDatabase(std::move(first)), .shared = true};
  for (int i = 0; i < writers; ++i)
    backend.writers.push_back(SqlDatabase(std::make_unique<PostgresConnection>(url)));
  return backend;
}

PostgresHints::PostgresHints(const std::string& url)
    : speaker_([this, url](const std::stop_token& stop) { Speak(url, stop); }) {}

void PostgresHints::Send(const GameId& id) {
  const std::scoped_lock lock(mutex_);
  if (unsent_.empty()) wake_.notify_one();
  if (unsent_.size() < kMaxUnsentHints) unsent_.insert(id);
}

void PostgresHints::Speak(const std::string& url, const std::stop_token& stop) {
  PostgresConnection connection(url);
  for (bool last = false; !last; std::this_thread::sleep_for(kHintSpacing)) {
    std::set<GameId> ids;
    {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, stop, [&] { return !unsent_.empty(); });
      last = stop.stop_requested();
      ids.swap(unsent_);
    }
    std::vector<SqlStatement> statements;
    for (auto id = ids.begin(); id != ids.end();) {
      std::string payload = Signature();
      while (id != ids.end() && payload.size() < kMaxPayloadBytes)
        absl::StrAppend(&payload, " ", id++->ToString());
      statements.push_back(
          {"SELECT pg_notify('tictactoe', convert_from($1, 'UTF8'))", {std::move(payload)}});
    }
    if (!statements.empty()) connection.Transact(SqlConnection::kWrite, statements).IgnoreError();
  }
}

std::jthread ListenForHints(const std::string& url, std::function<void(const GameId&)> on_hint) {
  return std::jthread(Listen, url, std::move(on_hint));
}

}  // namespace tictactoe::service
