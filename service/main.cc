// tictactoe-server: chooses the store, puts the parts together, and serves until told to stop.
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "engine/program/command_line.h"
#include "service/flags.h"
#include "service/ops/log.h"
#include "service/ops/probes.h"
#include "service/store/memory.h"
#include "service/store/postgres.h"
#include "service/store/sqlite.h"

namespace tictactoe::service {
namespace {

constexpr std::string_view kSqlite = "sqlite:";

bool IsPostgres(const std::string& store) {
  return store.starts_with("postgresql://") || store.starts_with("postgres://");
}

absl::Status Cannot(const std::string& what, const absl::Status& cause) {
  return absl::UnavailableError(absl::StrCat("cannot ", what, ": ", cause.message()));
}

// Errors never quote `store` unless it is a path, since a URL can hold a password.
absl::StatusOr<Backend> Open(const std::string& store, int connections) {
  if (store == "memory") return OpenMemory();
  if (!IsPostgres(store) && (!store.starts_with(kSqlite) || store == kSqlite)) {
    return absl::InvalidArgumentError("a store is sqlite:PATH, memory or postgresql://...");
  }
  absl::StatusOr<Backend> backend = IsPostgres(store) ? OpenPostgres(store, connections)
                                                      : OpenSqlite(store.substr(kSqlite.size()));
  return backend.ok()
             ? std::move(backend)
             : Cannot("open " + (IsPostgres(store) ? "PostgreSQL" : store), backend.status());
}

std::string WithPort(const std::string& address, int port) {
  return absl::StrCat(address.substr(0, address.rfind(':') + 1), port);
}

// A store that is down fails every call alike, and one line a second says as much.
void LogStoreFailure(const absl::Status& cause) {
  static std::atomic<int64_t> last_second = 0;
  const int64_t second = absl::ToUnixSeconds(absl::Now());
  if (last_second.exchange(second) != second)
    Log(Level::kError, "the store failed", {{"cause", std::string(cause.message())}});
}

// Blocked before any thread starts, so that only Serve receives them.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

absl::Status Serve(Flags flags) {
  const sigset_t stop_signals = BlockStopSignals();
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {  // Each connection takes one.
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  RETURN_IF_ERROR(CheckTransport(flags.server.transport));
  ASSIGN_OR_RETURN(Backend backend, Open(flags.store, flags.store_connections));

  Metrics metrics;
  std::optional<PostgresHints> hints;
  if (IsPostgres(flags.store)) hints.emplace(flags.store);
  if (hints) flags.core.hint = [&](const GameId& id) { hints->Send(id); };
  flags.core.store.on_commit = [&](size_t writes, absl::Duration took) {
    metrics.RecordCommit(writes, took);
  };
  flags.core.store.on_failure = LogStoreFailure;
  Core core(std::move(backend), flags.core);
  const std::jthread listener =
      hints ? ListenForHints(flags.store, [&](const GameId& id) { core.lookout.Hint(id); })
            : std::jthread();

  std::atomic<bool> ready = false;
  std::unique_ptr<Probes> probes;
  if (!flags.metrics_listen.empty()) {
    ASSIGN_OR_RETURN(probes,
                     Probes::Start(flags.metrics_listen, {[&] { return metrics.Scrape(core); },
                                                          [&] { return ready.load(); }}));
  }
  ASSIGN_OR_RETURN(const std::unique_ptr<Server> server,
                   Server::Start(core, metrics, flags.server));
  ready = true;

  const TransportOptions& transport = flags.server.transport;
  if (!IsLoopback(transport.listen) && flags.server.keys.empty()) {
    Log(Level::kWarning, "no --api_key_file is set, and the address reaches beyond this machine");
  }
  if (!IsLoopback(transport.listen) && transport.tls_cert.empty()) {
    Log(Level::kWarning, "no --tls_cert is set, so keys and tokens cross the network in the clear");
  }
  if (probes) Log(Level::kInfo, "metrics on " + WithPort(flags.metrics_listen, probes->port()));
  Log(Level::kInfo, "listening on " + WithPort(transport.listen, server->port()));

  const auto set_ready = [&](bool now) {
    if (ready.exchange(now) != now) server->SetServing(now);
  };
  constexpr timespec kGlance = {.tv_sec = 0, .tv_nsec = 100'000'000};
  while (sigtimedwait(&stop_signals, nullptr, &kGlance) < 0) set_ready(core.lookout.store_is_up());

  Log(Level::kInfo, "shutting down");
  set_ready(false);
  absl::SleepFor(flags.drain_delay);
  return absl::OkStatus();
}

absl::Status BackUp(const std::string& store, const std::string& file) {
  if (!store.starts_with(kSqlite))
    return absl::InvalidArgumentError("backup is for SQLite; for PostgreSQL use pg_dump");
  if (const absl::Status status = BackUpSqlite(store.substr(kSqlite.size()), file); !status.ok()) {
    return Cannot("back up " + store, status);
  }
  Log(Level::kInfo, "backed up", {{"file", file}});
  return absl::OkStatus();
}

absl::Status Copy(const std::string& source, const std::string& destination) {
  // Opening would make an empty store of a mistyped path, and copy that.
  if (std::error_code ignored; source.starts_with(kSqlite) &&
                               !std::filesystem::exists(source.substr(kSqlite.size()), ignored)) {
    return Cannot("open " + source, absl::NotFoundError("there is no such file"));
  }
  ASSIGN_OR_RETURN(const Backend from, Open(source, 1));
  ASSIGN_OR_RETURN(const Backend to, Open(destination, 1));
  const absl::StatusOr<int64_t> copied = CopyGames(*from.reader, *to.writers.front());
  if (!copied.ok()) return Cannot("copy", copied.status());
  Log(Level::kInfo, "copied", {{"games", std::to_string(*copied)}});
  return absl::OkStatus();
}

absl::Status Run(int argc, char** argv) {
  // A closed connection, and a file that may grow no more, are errors to handle and not reasons to
  // die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  ASSIGN_OR_RETURN(Flags flags, ReadFlags(argc, argv));
  if (flags.store.empty()) {
    const std::optional<std::string> folder = StateFolder();
    if (!folder)
      return absl::InvalidArgumentError(
          "cannot make a folder under XDG_STATE_HOME or HOME; give --store");
    flags.store = std::string(kSqlite) + *folder + "/games.db";
  }
  const std::vector<std::string>& words = flags.words;
  if (words.empty()) return Serve(flags);
  if (words.size() == 2 && words[0] == "backup") return BackUp(flags.store, words[1]);
  if (words.size() == 2 && words[0] == "copy") return Copy(flags.store, words[1]);
  return absl::InvalidArgumentError("expected only flags, backup FILE or copy STORE; see --help");
}

}  // namespace
}  // namespace tictactoe::service

int main(int argc, char** argv) {
  const absl::Status status = tictactoe::service::Run(argc, argv);
  if (!status.ok())
    tictactoe::service::Log(tictactoe::service::Level::kError, std::string(status.message()));
  return status.ok() ? 0 : 1;
}
