#include "service/flags.h"

#include <optional>

#include "absl/flags/flag.h"
#include "absl/flags/reflection.h"
#include "absl/strings/str_cat.h"
#include "command_line/command_line.h"
#include "service/ops/log.h"

namespace {
const tictactoe::service::CoreOptions kCore;
const tictactoe::service::StoreLimits kLimits;
const tictactoe::service::TransportOptions kTransport;

// Tells a path given as empty, as an unset shell variable leaves it, from one not given.
struct GivenPath {
  std::optional<std::string> path;
};
bool AbslParseFlag(absl::string_view text, GivenPath* given, std::string* /*error*/) {
  given->path = std::string(text);
  return true;
}
std::string AbslUnparseFlag(const GivenPath& given) { return given.path.value_or(""); }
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
          "Addresses, or ranges such as 10.0.0.0/8, whose X-Forwarded-For header is believed, with "
          "commas.");
ABSL_FLAG(std::string, store, "",
          "sqlite:PATH, memory, or postgresql://... The default is SQLite in "
          "$XDG_STATE_HOME/tictactoe/games.db.");
ABSL_FLAG(int, store_connections, 2,
          "PostgreSQL connections for moves. A replica opens three more for other work.");
ABSL_FLAG(std::string, metrics_listen, "",
          "IP:PORT for /metrics, /livez, /readyz and /trafficz. Off if empty.");
ABSL_FLAG(std::string, tls_cert, "",
          "A PEM certificate chain. Turns TLS on. Reread when it changes.");
ABSL_FLAG(std::string, tls_key, "", "The PEM key of --tls_cert.");
ABSL_FLAG(std::string, tls_client_ca, "",
          "PEM certificates, one of which must have signed each client's.");
ABSL_FLAG(
    GivenPath, api_key_file, {},
    "Keys, one a line, of which every call but a health check needs one. Reread when it changes.");
ABSL_FLAG(GivenPath, callers_file, {},
          "JSON that names callers, with their keys and limits. Reread when it changes.");
ABSL_FLAG(absl::Duration, retention, kCore.referee.retention,
          "How long a game is kept after its last event. 0 keeps it for ever.");
ABSL_FLAG(absl::Duration, feed_retention, kCore.feed_retention,
          "How long an entry of a feed is kept. 0 keeps it for ever.");
ABSL_FLAG(uint32_t, max_format, kCore.referee.max_format,
          "The newest stored format to make games in. With 1, whatever a request turns on is "
          "ignored, so that the first release can still serve every game.");
ABSL_FLAG(absl::Duration, heartbeat_interval, kCore.api.heartbeat_interval,
          "How long a watch may be silent.");
ABSL_FLAG(absl::Duration, poll_interval, kCore.poll_interval,
          "How often to check the store's health, and look in it for other replicas' changes and "
          "unfinished work.");
ABSL_FLAG(absl::Duration, drain_delay, absl::ZeroDuration(),
          "How long to go on serving, while reporting not ready, after SIGTERM.");
ABSL_FLAG(absl::Duration, max_connection_age, kTransport.max_connection_age,
          "When to send a client's new calls to a new connection, so that it finds new replicas. 0 "
          "is never.");
ABSL_FLAG(absl::Duration, max_connection_idle, kTransport.max_connection_idle,
          "When to close a connection that has no call open.");
ABSL_FLAG(int64_t, max_connections, kTransport.max_connections,
          "The most open connections, gRPC's and HTTP's together. It is kept below the limit on "
          "open files.");
ABSL_FLAG(int64_t, max_games, kLimits.max_games, "The most games to store.");
ABSL_FLAG(int64_t, max_bot_games, kLimits.max_bot_games,
          "The most unfinished games with a bot that have had an event within the hour.");
ABSL_FLAG(int64_t, max_queued_writes, kLimits.max_queued,
          "The most writes and reads that may wait for the store.");
ABSL_FLAG(int64_t, max_watchers, kCore.max_watchers,
          "The most open watches, feeds and calls that wait for a bot.");
ABSL_FLAG(int64_t, max_analyses, kCore.search.max_analyses,
          "The most analyses waiting or running.");
ABSL_FLAG(int, max_calls_per_connection, kTransport.max_calls_per_connection,
          "The most calls and watches open on one connection. More wait in the client.");
ABSL_FLAG(int64_t, memory_quota_mib, kTransport.memory_quota_mib,
          "The memory past which gRPC shrinks its buffers and drops connections.");
ABSL_FLAG(int, search_threads, kCore.search.threads,
          "Threads for bots and analysis. Each takes 16 MiB once used.");
ABSL_FLAG(std::string, log_format, "text", "text or json.");
ABSL_FLAG(std::string, log_level, "info", "debug (which logs every call), info, warning or error.");

namespace tictactoe::service {
namespace {

constexpr Program kProgram = {"tictactoe-server",
                              R"(A gRPC server for classic and Ultimate tic-tac-toe.

  tictactoe-server               serve until SIGTERM; SIGHUP rereads any keys
  tictactoe-server backup FILE   copy the SQLite --store, even while it is served
  tictactoe-server copy STORE    copy every game from --store, not in use, to STORE
  tictactoe-server check         read every game, and name the damaged ones

Examples:
  tictactoe-server --store=sqlite:games.db
  tictactoe-server --http_listen=127.0.0.1:8080
  tictactoe-server --store=postgresql://localhost/games --metrics_listen=127.0.0.1:9090

Each flag can also come from the environment: TICTACTOE_LISTEN for --listen.
)",
                              "TICTACTOE_"};

// Reads flags into their places, and keeps the first complaint.
struct RangeChecker {
  template <typename T>
  T operator()(const absl::Flag<T>& flag, std::type_identity_t<T> least,
               std::type_identity_t<T> most) {
    const T value = absl::GetFlag(flag);
    if (value < least || value > most) {
      status.Update(absl::InvalidArgumentError(
          absl::StrCat("--", absl::GetFlagReflectionHandle(flag).Name(), " must be from ",
                       absl::UnparseFlag<T>(least), " to ", absl::UnparseFlag<T>(most))));
    }
    return value;
  }

  absl::Status status;
};

absl::Status ReadWhoMayCall(Flags& flags) {
  ApiOptions& api = flags.core.api;
  flags.caller_files = {absl::GetFlag(FLAGS_api_key_file).path,
                        absl::GetFlag(FLAGS_callers_file).path};
  ASSIGN_OR_RETURN(api.callers, flags.caller_files.Read());
  ASSIGN_OR_RETURN(api.proxies, TrustedProxies::Parse(absl::GetFlag(FLAGS_trusted_proxies)));
  if (const std::string url = absl::GetFlag(FLAGS_public_url); !url.empty()) {
    ASSIGN_OR_RETURN(api.public_url, ReadUrl("--public_url", url));
  }
  Origins::Options origins = {api.public_url, absl::GetFlag(FLAGS_http_hosts),
                              absl::GetFlag(FLAGS_http_origins)};
  origins.hosts.push_back(flags.http_listen);
  ASSIGN_OR_RETURN(flags.origins, Origins::Parse(origins));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Flags> ReadFlags(int argc, char** argv) {
  Flags flags = {.words = ReadCommandLine(kProgram, argc, argv),
                 .store = absl::GetFlag(FLAGS_store),
                 .metrics_listen = absl::GetFlag(FLAGS_metrics_listen),
                 .http_listen = absl::GetFlag(FLAGS_http_listen)};
  RETURN_IF_ERROR(ConfigureLog(absl::GetFlag(FLAGS_log_format), absl::GetFlag(FLAGS_log_level)));

  constexpr int64_t kMany = 1'000'000'000'000;
  const absl::Duration none = absl::ZeroDuration();
  RangeChecker within;
  flags.store_connections = within(FLAGS_store_connections, 1, 64);
  flags.drain_delay = within(FLAGS_drain_delay, none, absl::Hours(1));
  flags.limits.max_games = within(FLAGS_max_games, 0, kMany);
  flags.limits.max_bot_games = within(FLAGS_max_bot_games, 0, kMany);
  flags.limits.max_queued = within(FLAGS_max_queued_writes, 8, kMany);
  flags.core.max_watchers = within(FLAGS_max_watchers, 0, kMany);
  flags.core.search.max_analyses = within(FLAGS_max_analyses, 0, kMany);
  flags.core.search.threads = within(FLAGS_search_threads, 1, 256);
  flags.core.referee.retention = within(FLAGS_retention, none, absl::Hours(100 * 365 * 24));
  flags.core.referee.max_format = within(FLAGS_max_format, kOldestFormat, kNewestFormat);
  flags.core.feed_retention = within(FLAGS_feed_retention, none, absl::Hours(100 * 365 * 24));
  flags.core.poll_interval = within(FLAGS_poll_interval, absl::Milliseconds(1), absl::Hours(1));
  flags.core.api.heartbeat_interval =
      within(FLAGS_heartbeat_interval, absl::Milliseconds(1), absl::Hours(24));
  flags.transport = {
      .listen = absl::GetFlag(FLAGS_listen),
      .tls_cert = absl::GetFlag(FLAGS_tls_cert),
      .tls_key = absl::GetFlag(FLAGS_tls_key),
      .tls_client_ca = absl::GetFlag(FLAGS_tls_client_ca),
      .memory_quota_mib = within(FLAGS_memory_quota_mib, 8, kMany),
      .max_connection_age = within(FLAGS_max_connection_age, none, absl::Hours(24 * 20)),
      .max_connection_idle =
          within(FLAGS_max_connection_idle, absl::Milliseconds(100), absl::Hours(24 * 20)),
      .max_calls_per_connection = within(FLAGS_max_calls_per_connection, 1, 1'000'000'000),
      .max_connections = within(FLAGS_max_connections, 1, kMany)};
  RETURN_IF_ERROR(within.status);
  RETURN_IF_ERROR(ReadWhoMayCall(flags));
  return flags;
}

}  // namespace tictactoe::service
