// tictactoe-server: puts the parts together, starts them, serves until told to stop, and stops
// them.
#include <sys/resource.h>

#include <csignal>

#include "files/files.h"
#include "service/app/feature.h"
#include "service/app/flags.h"
#include "service/app/listeners.h"
#include "service/app/maintenance.h"
#include "service/base/leap_guard.h"
#include "service/ops/log.h"
#include "service/sql/notifications.h"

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

// Blocked before any thread starts, so that only AwaitStop receives them.
sigset_t BlockSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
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
// thirty threads would be half of a small server's allowance.
void ShrinkThreadStacks() {
  constexpr size_t kStackBytes = 1 << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

// PostgreSQL checks each replica's clock against its own. With any other store we guard it
// ourselves.
std::unique_ptr<Clock> ChooseClock(const Database& database) {
  static const Clock system;
  if (database.shared) return std::make_unique<Clock>();
  const absl::StatusOr<absl::Time> last = LastTrustedCheckIn(*database.reader, system.Now());
  const bool has_run = last.ok() && *last != absl::UnixEpoch();
  return std::make_unique<LeapGuard>(system, has_run ? *last : system.Now());
}

// Tells the other replicas of each change, and hears of theirs.
std::unique_ptr<Notifications> ShareChanges(const std::string& url, Core& core) {
  const auto on_hint = [&core](std::string_view topic) {
    const std::optional<GameId> id = GameId::Parse(topic);
    if (!id) return;
    core.poller.Hint(*id);
    core.notices.Ring(*id);
  };
  const auto on_deaf = [] {
    Log(Level::kWarning,
        "notifications do not pass the connection pooler, so watchers hear of other replicas' "
        "moves only within --poll_interval");
  };
  auto notifications = std::make_unique<Notifications>(url, on_hint, on_deaf);
  core.recorder.AddListener([&sender = *notifications](const Call&, const Change& change) {
    // Nobody can know the id of a game that has only just been made, unless it is a rematch.
    const Setup& setup = change.game().setup();
    if (change.before || setup.origin) sender.Send(setup.id.ToString());
    if (change.feed_time) sender.Send(FeedOf(setup.owner).ToString());
  });
  core.notices.SetRelay(
      [&sender = *notifications](const TopicId& topic) { sender.Send(topic.ToString()); });
  return notifications;
}

// Keeps the keys, the certificates and the health current until SIGTERM or SIGINT.
void AwaitStop(const sigset_t& signals, CallerFiles caller_files, Listeners& listeners, Core& core,
               Metrics& metrics) {
  constexpr timespec kGlance = {.tv_sec = 0, .tv_nsec = 100'000'000};
  for (int signal = 0; signal != SIGTERM && signal != SIGINT;) {
    signal = sigtimedwait(&signals, nullptr, &kGlance);
    caller_files.Reread(/*forced=*/signal == SIGHUP, core.api.callers(), metrics);
    listeners.Refresh();
  }
}

absl::Status Serve(Flags flags, const StoreAddress& address) {
  const sigset_t signals = BlockSignals();
  RaiseFileLimit();
  ShrinkThreadStacks();
  Listeners listeners(flags);
  RETURN_IF_ERROR(listeners.Prepare());
  ASSIGN_OR_RETURN(const Database database,
                   address.OpenToServe(AllSchemas(), flags.store_connections));

  // 1. Build. Nothing runs yet.
  const std::unique_ptr<Clock> clock = ChooseClock(database);
  Loops loops(*clock);
  Metrics metrics;
  flags.core.store.on_commit = std::bind_front(&Metrics::RecordCommit, &metrics);
  flags.core.store.on_failure = std::bind_front(ReportStoreFailure, std::ref(metrics));
  Core core(loops, database, metrics, flags.core);
  for (const Feature& feature : Features()) feature.attach(core);
  const std::unique_ptr<Notifications> notifications =
      database.shared ? ShareChanges(address.location, core) : nullptr;

  // 2. Start, from the bottom up.
  loops.Start();
  Launch(core.Start()).get();
  if (notifications) notifications->Start();
  const absl::Status opened = listeners.Open(core, metrics);
  if (opened.ok()) AwaitStop(signals, flags.caller_files, listeners, core, metrics);

  // 3. Stop, from the top down.
  listeners.Drain();
  if (notifications) notifications->Stop();
  Launch(core.Join()).get();
  loops.Stop();
  return opened;
}

absl::StatusOr<StoreAddress> ChooseStore(const std::optional<std::string>& flag) {
  if (flag) return StoreAddress::Parse(*flag);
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
  if (words.size() == 2 && words[0] == "restore") return Restore(store, words[1]);
  if (words.size() == 2 && words[0] == "copy") return Copy(store, words[1]);
  if (words.size() == 1 && words[0] == "check") return Check(store);
  return absl::InvalidArgumentError(
      "expected only flags, backup FILE, restore FILE, copy STORE or check; see --help");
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
