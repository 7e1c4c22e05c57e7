#include "service/app/flags.h"

#include <optional>

#include "absl/flags/flag.h"
#include "absl/flags/reflection.h"
#include "absl/strings/str_cat.h"
#include "command_line/command_line.h"
#include "service/app/memory.h"
#include "service/ops/log.h"

namespace {
const tictactoe::service::CoreOptions kCore;
const tictactoe::service::TransportOptions kTransport;

using tictactoe::GivenText;

// Tells the default, which spares played games, from the same time given on purpose.
struct RetentionFlag {
  tictactoe::service::Retention retention;
};
bool AbslParseFlag(absl::string_view text, RetentionFlag* flag, std::string* error) {
  if (text.empty()) return true;
  return absl::ParseFlag<absl::Duration>(text, &flag->retention.stated.emplace(), error);
}
std::string AbslUnparseFlag(const RetentionFlag& flag) {
  return flag.retention.stated ? absl::FormatDuration(*flag.retention.stated) : "";
}
}  // namespace

ABSL_FLAG(std::string, listen, kTransport.listen, "HOST:PORT for gRPC. Port 0 takes any free one.");
ABSL_FLAG(std::string, http_listen, "",
          "HOST:PORT for the JSON API and the browser board. Off if empty.");
ABSL_FLAG(std::string, public_url, "",
          "The address at which people open the board, such as https://example.org. It makes each "
          "game's web_url.");
ABSL_FLAG(std::vector<std::string>, http_hosts, {},
          "Other names by which HTTP is reached, with commas. IP addresses, localhost and that of "
          "--public_url always do.");
ABSL_FLAG(std::vector<std::string>, http_origins, {},
          "Origins whose pages may call the JSON API, with commas, or * for all.");
ABSL_FLAG(std::vector<std::string>, trusted_proxies, {},
          "Addresses, or ranges such as 10.0.0.0/8, with commas. Their X-Forwarded-For header is "
          "believed, and unless there is a --tls_client_ca they may speak HTTP without TLS.");
ABSL_FLAG(GivenText, store, {},
          "sqlite:PATH, memory, or postgresql://... The default is SQLite in "
          "$XDG_STATE_HOME/tictactoe/games.db.");
ABSL_FLAG(int, store_connections, 2,
          "PostgreSQL connections for moves. A replica opens three more for other work.");
ABSL_FLAG(std::string, metrics_listen, "",
          "IP:PORT for /metrics, /livez, /readyz and /trafficz. Off if empty.");
ABSL_FLAG(GivenText, tls_cert, {},
          "A PEM certificate chain. Turns TLS on. Reread when it changes.");
ABSL_FLAG(GivenText, tls_key, {}, "The PEM key of --tls_cert.");
ABSL_FLAG(GivenText, tls_client_ca, {},
          "PEM certificates, one of which must have signed each client's.");
ABSL_FLAG(
    GivenText, api_key_file, {},
    "Keys, one a line, of which every call but a health check needs one. Reread when it changes.");
ABSL_FLAG(GivenText, callers_file, {},
          "JSON that names callers, with their keys and limits. Reread when it changes.");
ABSL_FLAG(RetentionFlag, retention, {},
          "How long every game is kept after its last event; 0 is for ever. Without it, a game in "
          "which anyone has moved is kept for ever, and any other for 720h.");
ABSL_FLAG(absl::Duration, feed_retention, kCore.games.feed_retention,
          "How long an entry of a feed is kept. 0 keeps it for ever.");
ABSL_FLAG(absl::Duration, heartbeat_interval, kCore.games.heartbeat_interval,
          "How long a watch may be silent.");
ABSL_FLAG(absl::Duration, poll_interval, kCore.poll_interval,
          "How often to check the store's health, and look in it for other replicas' changes and "
          "unfinished work.");
ABSL_FLAG(
    absl::Duration, claim_after, kCore.claim_after,
    "How long a player must be away, on their turn, before their opponent may claim the win.");
ABSL_FLAG(absl::Duration, drain_delay, absl::ZeroDuration(),
          "How long to go on serving, while reporting not ready, after SIGTERM.");
ABSL_FLAG(absl::Duration, max_connection_age, kTransport.max_connection_age,
          "When to send a client's new calls to a new connection, so that it finds new replicas. 0 "
          "is never.");
ABSL_FLAG(absl::Duration, max_connection_idle, kTransport.max_connection_idle,
          "When to close a connection that has no call open.");
ABSL_FLAG(int64_t, max_connections, kTransport.max_connections,
          "The most open connections, gRPC's and HTTP's together. It is kept within the limits on "
          "open files and memory.");
ABSL_FLAG(int64_t, max_games, kCore.store.max_games, "The most games to store.");
ABSL_FLAG(int64_t, max_bot_games, kCore.max_bot_games,
          "The most games in which a bot is thinking, or waiting to, on this server.");
ABSL_FLAG(int64_t, max_queued_writes, kCore.store.max_queued,
          "The most writes and reads that may wait for the store.");
ABSL_FLAG(int64_t, max_watchers, kCore.shares.max_watchers,
          "The most open watches, feeds and calls that wait for a bot. It is kept within the limit "
          "on memory.");
ABSL_FLAG(int64_t, max_analyses, kCore.shares.max_analyses,
          "The most analyses and reviews waiting or running.");
ABSL_FLAG(int, max_calls_per_connection, kTransport.max_calls_per_connection,
          "The most calls and watches open on one connection. More wait in the client.");
ABSL_FLAG(int64_t, memory_quota_mib, kTransport.memory_quota_mib,
          "The memory past which gRPC shrinks its buffers and drops connections.");
ABSL_FLAG(int, search_threads, kCore.search.threads,
          "How many searches, for bots and analysis, run at once.");
ABSL_FLAG(std::string, log_format, "text", "text or json.");
ABSL_FLAG(std::string, log_level, "info", "debug (which logs every call), info, warning or error.");

namespace tictactoe::service {
namespace {

constexpr Program kProgram = {"tictactoe-server",
                              R"(A gRPC server for classic and Ultimate tic-tac-toe.

  tictactoe-server               serve until SIGTERM; SIGHUP rereads any keys
  tictactoe-server backup FILE   save the SQLite --store if it is whole, even in use
  tictactoe-server restore FILE  put a backup in place of the SQLite --store
  tictactoe-server copy STORE    copy all of --store, not in use, to STORE
  tictactoe-server check         read all that is stored, and name any damage

A FILE of - is standard output or input.

Examples:
  tictactoe-server --store=sqlite:games.db
  tictactoe-server --http_listen=127.0.0.1:8080
  tictactoe-server --store=postgresql://localhost/games --metrics_listen=127.0.0.1:9090

Each flag can also come from the environment: TICTACTOE_LISTEN for --listen.
)",
                              "TICTACTOE_"};

// Reads flags into their places, and keeps the first complaint.
struct FlagChecker {
  template <typename T>
  T operator()(const absl::Flag<T>& flag, std::type_identity_t<T> least,
               std::type_identity_t<T> most) {
    const T value = absl::GetFlag(flag);
    Check(absl::GetFlagReflectionHandle(flag).Name(), value, least, most);
    return value;
  }

  template <typename T>
  void Check(absl::string_view name, T value, T least, T most) {
    if (value >= least && value <= most) return;
    status.Update(absl::InvalidArgumentError(absl::StrCat("--", name, " must be from ",
                                                          absl::UnparseFlag<T>(least), " to ",
                                                          absl::UnparseFlag<T>(most))));
  }

  std::string NotEmpty(const absl::Flag<GivenText>& flag) {
    const GivenText given = absl::GetFlag(flag);
    if (given.text == "") {
      status.Update(absl::InvalidArgumentError(
          absl::StrCat("--", absl::GetFlagReflectionHandle(flag).Name(),
                       ", or its variable, is set and empty; give it a value or leave it out")));
    }
    return given.text.value_or("");
  }

  absl::Status status;
};

absl::Status ReadWhoMayCall(Flags& flags) {
  ApiOptions& api = flags.core.api;
  flags.caller_files = {absl::GetFlag(FLAGS_api_key_file).text,
                        absl::GetFlag(FLAGS_callers_file).text};
  ASSIGN_OR_RETURN(api.callers, flags.caller_files.Read());
  ASSIGN_OR_RETURN(api.proxies, TrustedProxies::Parse(absl::GetFlag(FLAGS_trusted_proxies)));
  if (const std::string url = absl::GetFlag(FLAGS_public_url); !url.empty()) {
    ASSIGN_OR_RETURN(flags.core.games.public_url, ReadUrl("--public_url", url));
  }
  Origins::Options origins = {flags.core.games.public_url, absl::GetFlag(FLAGS_http_hosts),
                              absl::GetFlag(FLAGS_http_origins),
                              absl::GetFlag(FLAGS_tls_cert).text.has_value()};
  origins.hosts.push_back(flags.http_listen);
  ASSIGN_OR_RETURN(flags.origins, Origins::Parse(origins));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Flags> ReadFlags(int argc, char** argv) {
  Flags flags = {.words = ReadCommandLine(kProgram, argc, argv),
                 .store = absl::GetFlag(FLAGS_store).text,
                 .metrics_listen = absl::GetFlag(FLAGS_metrics_listen),
                 .http_listen = absl::GetFlag(FLAGS_http_listen)};
  RETURN_IF_ERROR(ConfigureLog(absl::GetFlag(FLAGS_log_format), absl::GetFlag(FLAGS_log_level)));

  constexpr int64_t kMany = 1'000'000'000'000;
  constexpr absl::Duration kCentury = absl::Hours(100 * 365 * 24);
  const absl::Duration none = absl::ZeroDuration();
  FlagChecker within;
  flags.store_connections = within(FLAGS_store_connections, 1, 64);
  flags.drain_delay = within(FLAGS_drain_delay, none, absl::Hours(1));
  flags.core.store.max_games = within(FLAGS_max_games, 0, kMany);
  flags.core.max_bot_games = within(FLAGS_max_bot_games, 0, kMany);
  flags.core.store.max_queued = within(FLAGS_max_queued_writes, 8, kMany);
  flags.core.shares.max_watchers = within(FLAGS_max_watchers, 0, kMany);
  flags.core.shares.max_analyses = within(FLAGS_max_analyses, 0, kMany);
  flags.core.search.threads = within(FLAGS_search_threads, 1, 256);
  const Retention& retention = flags.core.store.retention =
      absl::GetFlag(FLAGS_retention).retention;
  within.Check("retention", retention.stated.value_or(none), none, kCentury);
  flags.core.games.feed_retention = within(FLAGS_feed_retention, none, kCentury);
  flags.core.poll_interval = within(FLAGS_poll_interval, absl::Milliseconds(1), absl::Hours(1));
  flags.core.claim_after = within(FLAGS_claim_after, absl::Seconds(1), absl::Hours(1));
  flags.core.games.heartbeat_interval =
      within(FLAGS_heartbeat_interval, absl::Milliseconds(1), absl::Hours(24));
  flags.transport = {
      .listen = absl::GetFlag(FLAGS_listen),
      .tls_cert = within.NotEmpty(FLAGS_tls_cert),
      .tls_key = within.NotEmpty(FLAGS_tls_key),
      .tls_client_ca = within.NotEmpty(FLAGS_tls_client_ca),
      .memory_quota_mib = within(FLAGS_memory_quota_mib, 8, kMany),
      .max_connection_age = within(FLAGS_max_connection_age, none, absl::Hours(24 * 20)),
      .max_connection_idle =
          within(FLAGS_max_connection_idle, absl::Milliseconds(100), absl::Hours(24 * 20)),
      .max_calls_per_connection = within(FLAGS_max_calls_per_connection, 1, 1'000'000'000),
      .max_connections = within(FLAGS_max_connections, 1, kMany)};
  within.NotEmpty(FLAGS_store);
  RETURN_IF_ERROR(within.status);
  FitToMemory(flags);
  RETURN_IF_ERROR(ReadWhoMayCall(flags));
  return flags;
}

}  // namespace tictactoe::service
