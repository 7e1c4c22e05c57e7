// tictactoe-server: puts the parts together, starts them, serves until told to stop, and stops
// them.
#include <sys/resource.h>

#include <csignal>

#include "command_line/command_line.h"
#include "service/doors.h"
#include "service/flags.h"
#include "service/maintenance.h"
#include "service/ops/log.h"
#include "service/store/backends/postgres_hints.h"

namespace tictactoe::service {
namespace {

// A store that is down fails every call alike, and one line a second says as much.
void ReportStoreFailure(Metrics& metrics, const absl::Status& cause) {
  static std::array<std::atomic<int64_t>, 2> last_seconds = {};
  const bool damage = absl::IsDataLoss(cause);
  if (damage) metrics.RecordDamage();
  const int64_t second = absl::ToUnixSeconds(absl::Now());
  if (last_seconds[damage ? 1 : 0].exchange(second) == second) return;
  Log(Level::kError, damage ? "the store is damaged" : "the store failed",
      {{"cause", std::string(cause.message())}});
}

void WarnOfPooler() {
  Log(Level::kWarning,
      "notifications do not pass the connection pooler, so watchers hear of other replicas' "
      "moves only within --poll_interval");
}

// Blocked before any thread starts, so that only Doors::Serve receives them.
sigset_t BlockSignals(const Flags& flags) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  // With no files to reread, a server ends with its terminal, as any program does.
  if (!flags.caller_files.empty() || !flags.transport.tls_cert.empty()) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Each connection takes one file.
void RaiseFileLimit() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

// A limit on a process's data counts every stack in full, and the usual 8 MiB for each of some
// twenty threads would be a third of a small server's allowance.
void ShrinkThreadStacks() {
  constexpr size_t kStackBytes = 1 << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

absl::Status Serve(const Flags& flags, const StoreAddress& address) {
  const sigset_t signals = BlockSignals(flags);
  RaiseFileLimit();
  ShrinkThreadStacks();
  ASSIGN_OR_RETURN(Doors doors, Doors::Prepare(flags));
  ASSIGN_OR_RETURN(const Backend backend, address.Open(flags.store_connections));

  // 1. Build. Nothing runs yet.
  const Clock clock;
  Loops loops(clock);
  Metrics metrics;
  StoreContext context = {.clock = clock,
                          .new_executor = [&]() -> Executor& { return loops.Add(); },
                          .observer = {std::bind_front(&Metrics::RecordCommit, &metrics),
                                       std::bind_front(ReportStoreFailure, std::ref(metrics))}};
  InlineExecutor callers_thread;
  if (address.kind == StoreAddress::kMemory) {
    context.new_executor = [&]() -> Executor& { return callers_thread; };
  }
  constexpr size_t kCachedGames = 4096;
  Store store(backend, context, kCachedGames, flags.limits);
  Core core(loops, store, metrics, flags.core);
  std::optional<PostgresHints> hints;
  if (address.kind == StoreAddress::kPostgres) {
    hints.emplace(address.location, std::bind_front(&ChangePoller::Hint, &core.poller),
                  WarnOfPooler);
    core.referee.AddListener([&](const Change& change) {
      // Nobody can know the id of a game that has only just been made, unless it is a rematch.
      const Setup& setup = change.game().setup();
      if (change.before || setup.origin) hints->Send(setup.id);
      if (change.feed_time) hints->Send(FeedOf(setup.owner));
    });
  }

  // 2. Start, from the bottom up.
  loops.Start();
  Launch(core.Start()).get();
  if (hints) hints->Start();
  absl::Status served = doors.Serve(flags, core, metrics, signals);

  // 3. Stop, from the top down.
  core.WindDown();
  if (hints) hints->Stop();
  Launch(core.Join()).get();
  loops.Stop();
  return served;
}

absl::StatusOr<StoreAddress> ChooseStore(const std::string& flag) {
  if (!flag.empty()) return StoreAddress::Parse(flag);
  const std::optional<std::string> folder = StateFolder();
  if (!folder) {
    return absl::InvalidArgumentError(
        "cannot make a folder under XDG_STATE_HOME or HOME; give --store");
  }
  return StoreAddress{StoreAddress::kSqlite, *folder + "/games.db"};
}

absl::Status Run(int argc, char** argv) {
  // A closed connection, and a file that may grow no more, are errors to handle and not reasons to
  // die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  ASSIGN_OR_RETURN(const Flags flags, ReadFlags(argc, argv));
  ASSIGN_OR_RETURN(const StoreAddress store, ChooseStore(flags.store));
  const std::vector<std::string>& words = flags.words;
  if (words.empty()) return Serve(flags, store);
  if (words.size() == 2 && words[0] == "backup") return BackUp(store, words[1]);
  if (words.size() == 2 && words[0] == "copy") return Copy(store, words[1]);
  if (words.size() == 1 && words[0] == "check") return Check(store);
  return absl::InvalidArgumentError(
      "expected only flags, backup FILE, copy STORE or check; see --help");
}

}  // namespace
}  // namespace tictactoe::service

int main(int argc, char** argv) {
  namespace service = tictactoe::service;
  const absl::Status status = service::Run(argc, argv);
  if (status.ok()) return 0;
  service::Log(service::Level::kError, std::string(status.message()));
  return 1;
}
