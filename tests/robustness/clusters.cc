#include "tests/robustness/clusters.h"

#include <csignal>
#include <deque>
#include <iostream>

#include "tests/faults/faulty_disk.h"
#include "tests/robustness/cutter.h"
#include "tests/support/postgres.h"
#include "tests/support/server.h"

namespace tictactoe::testing {
namespace {

constexpr int kReplicas = 3;

// Longer than a turn of the timed games that people play.
constexpr std::chrono::seconds kSpellWithoutMoves(5);

// Most faults last for up to a second.
void LetItLast(Random& random) {
  std::this_thread::sleep_for(std::chrono::milliseconds(random.Below(1000)));
}

bool Restart(
    Server& server, int signal, const std::function<void()>& meanwhile = [] {}) {
  const int code = server.Stop(signal);
  const bool as_asked = code == (signal == SIGKILL ? 128 + SIGKILL : 0);
  if (!as_asked) std::cout << "A server ended with " << code << ":\n" << server.process().output();
  meanwhile();
  server.Start();
  return as_asked;
}

// Often enough to show that a quiet stream is alive.
constexpr const char* kHeartbeats = "--heartbeat_interval=1s";

class ServerCluster : public Cluster {
 public:
  std::vector<std::string> addresses() const override {
    std::vector<std::string> addresses;
    addresses.reserve(servers_.size());
    for (const Server& server : servers_) addresses.push_back(server.address());
    return addresses;
  }

 protected:
  Server& AnyServer(Random& random) {
    return servers_[random.Below(static_cast<int>(servers_.size()))];
  }

  std::vector<Fault> FaultsOfAnyServer() {
    const auto freeze = [this](Random& random) {
      const Process& process = AnyServer(random).process();
      process.Signal(SIGSTOP);
      LetItLast(random);
      process.Signal(SIGCONT);
      return true;
    };
    return {{"kill", [this](Random& random) { return Restart(AnyServer(random), SIGKILL); }},
            {"stop", [this](Random& random) { return Restart(AnyServer(random), SIGTERM); }},
            {"freeze", freeze}};
  }

  std::deque<Server> servers_;
};

class PostgresCluster final : public ServerCluster {
 public:
  PostgresCluster() {
    const Words flags = {"--store=" + postgres_.Url("postgres", cutter_.port()), kHeartbeats};
    for (int i = 0; i < kReplicas; ++i) servers_.emplace_back(flags);
  }
  ~PostgresCluster() override { servers_.clear(); }

  std::vector<Fault> faults() override {
    std::vector<Fault> faults = FaultsOfAnyServer();
    faults.insert(
        faults.end(),
        {{"database crash", std::bind_front(&PostgresCluster::Crash, this)},
         {"answer to a commit lost", [this](Random&) { return cutter_.CutAfterACommit(); }},
         {"connections cut", std::bind_front(&PostgresCluster::CutConnections, this)},
         {"rows locked", std::bind_front(&PostgresCluster::LockRows, this)},
         {"read-only database", std::bind_front(&PostgresCluster::MakeReadOnly, this)},
         {"no room for games", [this](Random&) { return RefuseGames(); }},
         {"wrong clock", std::bind_front(&PostgresCluster::SkewAClock, this)}});
    return faults;
  }

 private:
  bool Crash(Random& random) {
    postgres_.Crash();
    LetItLast(random);
    postgres_.Start();
    return true;
  }

  bool CutConnections(Random& /*random*/) {
    return postgres_.Sql("postgres",
                         "SELECT count(pg_terminate_backend(pid)) > 0 FROM pg_stat_activity "
                         "WHERE application_name = 'tictactoe'") == "t\n";
  }

  bool LockRows(Random& random) {
    Process holder({Postgres::Tool("psql"), "-X", postgres_.Url("postgres")});
    holder.Send("BEGIN; SELECT 1 FROM games WHERE state = 1 LIMIT 4 FOR UPDATE SKIP LOCKED;\n");
    const bool held = holder.ReadUntil(" row").has_value();
    LetItLast(random);
    return held;
  }

  bool MakeReadOnly(Random& random) {
    postgres_.SetReadOnly(true);
    LetItLast(random);
    postgres_.SetReadOnly(false);
    return true;
  }

  bool RefuseGames() {
    postgres_.Sql("postgres", "ALTER TABLE games ADD CONSTRAINT no_room CHECK (false) NOT VALID");
    std::this_thread::sleep_for(kSpellWithoutMoves);
    postgres_.Sql("postgres", "ALTER TABLE games DROP CONSTRAINT no_room");
    return true;
  }

  bool SkewAClock(Random& random) {
    Server& server = AnyServer(random);
    server.set_environment(SkewedClockEnvironment(random.Below(2) == 0 ? "+1y" : "-1h"));
    const bool noticed = Restart(server, SIGTERM) && server.Http("/readyz").starts_with("503");
    LetItLast(random);
    server.set_environment({});
    return Restart(server, SIGKILL) && noticed;
  }

  Postgres postgres_;
  Cutter cutter_{postgres_.port()};
};

class SqliteCluster final : public ServerCluster {
 public:
  SqliteCluster() {
    WatchDisk(file_);
    servers_.emplace_back(Words{"--store=sqlite:" + file_, kHeartbeats}, FaultyDiskEnvironment());
  }
  ~SqliteCluster() override { servers_.clear(); }

  std::vector<Fault> faults() override {
    std::vector<Fault> faults = FaultsOfAnyServer();
    const auto disk = [this](DiskFault fault) {
      return std::bind_front(&SqliteCluster::Spoil, this, fault);
    };
    faults.insert(faults.end(), {{"power cut", [this](Random&) { return CutThePower(); }},
                                 {"no room for games", [this](Random&) { return RefuseGames(); }},
                                 {"full disk", disk(DiskFault::kFull)},
                                 {"failing syncs", disk(DiskFault::kFailsSyncs)},
                                 {"I/O errors", disk(DiskFault::kBroken)}});
    return faults;
  }

 private:
  bool CutThePower() {
    return Restart(servers_.front(), SIGKILL, [this] { CutPower(file_, file_); });
  }

  bool RefuseGames() {
    SetDiskFault(file_, DiskFault::kFullForMarked);
    std::this_thread::sleep_for(kSpellWithoutMoves);
    SetDiskFault(file_, DiskFault::kNone);
    return true;
  }

  bool Spoil(DiskFault fault, Random& random) {
    SetDiskFault(file_, fault);
    const bool noticed = Eventually([&] { return servers_.front().Metric("store_up") == 0; });
    SetDiskFault(file_, DiskFault::kNone);
    return noticed && (random.Below(2) == 0 || CutThePower());
  }

  const Scratch folder_;
  const std::string file_ = folder_ / "games.db";
};

class RollingCluster final : public ServerCluster {
 public:
  explicit RollingCluster(const std::string& other_server) {
    const std::string program = other_server.empty() ? Binary("tictactoe-server") : other_server;
    const Words flags = {"--store=" + postgres_.Url("postgres"), kHeartbeats};
    for (int i = 0; i < kReplicas; ++i) servers_.emplace_back(flags, Words(), Words{program});
  }
  ~RollingCluster() override { servers_.clear(); }

  std::vector<Fault> faults() override {
    return {{"restart in turn", [this](Random&) { return RestartTheNext(); }}};
  }

 private:
  bool RestartTheNext() {
    Server& server = servers_[restarts_ % kReplicas];
    server.set_program(Binary("tictactoe-server"));
    ++restarts_;
    return Restart(server, SIGTERM);
  }

  Postgres postgres_;
  int restarts_ = 0;
};

}  // namespace

std::unique_ptr<Cluster> NewPostgresCluster() { return std::make_unique<PostgresCluster>(); }

std::unique_ptr<Cluster> NewSqliteCluster() { return std::make_unique<SqliteCluster>(); }

std::unique_ptr<Cluster> NewRollingCluster(const std::string& other_server) {
  return std::make_unique<RollingCluster>(other_server);
}

}  // namespace tictactoe::testing
