// A store that is read-only, locked, restored or short of a standby, and a replica with a wrong
// clock.
#include <filesystem>

#include "tests/faults/faulty_disk.h"
#include "tests/support/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {
namespace {

const std::string kUnavailable = "UNAVAILABLE/STORE_UNAVAILABLE";

bool Probe(const Server& server, const std::string& path, const char* code) {
  return Eventually([&] { return server.Http(path).starts_with(code); });
}

// While `trouble` lasts, writes fail and the server says so, but reads and watches go on.
void ExpectReadOnlySpell(Server& server, const std::function<void(bool)>& trouble) {
  const Api api(server.address());
  const auto created = api.Create();
  const auto watch = api.Watch(created->game().id());
  ASSERT_TRUE(watch->Read());

  trouble(true);
  EXPECT_TRUE(Probe(server, "/readyz", "503"));
  EXPECT_EQ(server.Metric("store_up"), 0);
  EXPECT_EQ(api.MoveOn(created.response, created->game()).outcome, kUnavailable);
  EXPECT_EQ(api.Get(created->game().id())->game().version(), 1);
  EXPECT_THAT(server.Http("/trafficz"), StartsWith("200"));
  if (IsInstalled("grpcurl")) {
    const Words check = {"grpcurl", "-plaintext", server.address(), "grpc.health.v1.Health/Check"};
    EXPECT_TRUE(Eventually([&] { return CountOf(Execute(check).output, "NOT_SERVING") == 1; }));
  }

  trouble(false);
  EXPECT_TRUE(Probe(server, "/readyz", "200"));
  EXPECT_TRUE(
      Eventually([&] { return api.MoveOn(created.response, created->game()).outcome == "OK"; }));
  EXPECT_EQ(watch->Read().value().game().version(), 2);
}

TEST(BadDisk, HealthFollowsWritesAndReadsGoOn) {
  for (const DiskFault fault : {DiskFault::kFull, DiskFault::kFailsSyncs}) {
    const Scratch folder;
    const std::string file = folder / "games.db";
    WatchDisk(file);
    Server server({"--store=sqlite:" + file, "--poll_interval=20ms"}, FaultyDiskEnvironment());
    ExpectReadOnlySpell(server,
                        [&](bool on) { SetDiskFault(file, on ? fault : DiskFault::kNone); });
  }
}

TEST(BadDisk, ManyGamesExpireWithNowhereToPutTemporaryFiles) {
  const Scratch volume;
  const Words flags = {"--store=sqlite:" + volume / "games.db", "--retention=1s"};
  std::string labels;
  for (int i = 0; i < 16; ++i) {
    labels += "labels {key: '" + std::to_string(i) + "' value: '" + std::string(250, 'v') + "'} ";
  }
  {
    const Server writer({flags[0], "--retention=10m"}, SkewedClockEnvironment("-20m"));
    const Api api(writer.address());
    for (int i = 0; i < 300; ++i) api.Create(labels);
  }
  // As in the Kubernetes overlay, only the volume can be written.
  const std::string script = volume.Write("read-only-root", R"sh(#!/bin/sh
    exec unshare --map-root-user --mount sh -ec '
      mount --bind "$0" "$0"
      for folder in /tmp /var/tmp; do
        mount --rbind $folder $folder
        mount -o remount,bind,ro $folder
      done
      mount -o remount,bind,ro /
      cd /
      exec "$@"' "$(dirname "$0")" "$SERVER" "$@")sh");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  if (Execute({script}, "", {"SERVER=true"}).code != 0) {
    REQUIRE_TOOL("a mount namespace");
  }
  Server server(flags, {"SERVER=" + Binary("tictactoe-server")}, {script});
  EXPECT_TRUE(Eventually([&] { return server.Metric("commit_writes_sum") >= 300; }));
  EXPECT_TRUE(Eventually([&] { return server.Metric("games") == 0; }));
  EXPECT_THAT(server.process().output(), Not(HasSubstr("the store failed")));
}

class BadDay : public ::testing::Test {
 protected:
  std::string Sql(const std::string& statement) const {
    return postgres_.Sql(database_, statement);
  }

  Postgres& postgres_ = Postgres::Shared();
  const std::string database_ = postgres_.NewDatabase();
  const std::string url_ = postgres_.Url(database_);
  const Words flags_ = {"--store=" + url_, "--poll_interval=20ms"};
};

TEST_F(BadDay, AReadOnlyDatabaseShowsInHealthAndReadsGoOn) {
  Server server(flags_);
  ExpectReadOnlySpell(server, [&](bool on) { postgres_.SetReadOnly(on); });
}

TEST_F(BadDay, ALockedRowHoldsUpOnlyItsOwnGameAndAMoveSentInTimeCounts) {
  const Server server({flags_[0], flags_[1], "--store_connections=1"});
  const Api api(server.address());
  const auto locked = api.Create("time_control {per_move {seconds: 2}}");
  Process holder({Postgres::Tool("psql"), "-X", url_});
  holder.Send("BEGIN; SELECT 'held' FROM games FOR UPDATE;\n");
  ASSERT_TRUE(holder.ReadUntil("1 row"));

  std::string outcome;
  std::jthread mover([&] { outcome = api.MoveOn(locked.response, locked->game()).outcome; });
  // A later game's timeout shows that the first one's deadline has passed.
  const std::string later = api.Create("time_control {per_move {seconds: 2}}")->game().id();
  while (api.Get(later)->game().state() != v1::GAME_STATE_FINISHED) {
    EXPECT_EQ(PlayOn(api, api.Create().response).state(), v1::GAME_STATE_FINISHED);
  }
  holder.Send("ROLLBACK;\n");
  mover.join();
  EXPECT_EQ(outcome, "OK");
  EXPECT_TRUE(api.Get(locked->game().id())->events(1).has_moved());
  EXPECT_EQ(server.Metric(R"(calls_total{code="UNAVAILABLE",method="MakeMove"})"), 0);
}

TEST_F(BadDay, ARemovalOnOneReplicaNeverOvertakesTheResultOnAnother) {
  const std::array servers = {Server(flags_), Server(flags_)};
  const std::array apis = {Api(servers[0].address()), Api(servers[1].address())};
  for (int round = 0; round < 30; ++round) {
    const auto created = apis[0].Create();
    const std::string& id = created->game().id();
    const auto watch = apis[1].Watch(id, 1);
    ASSERT_TRUE(watch->Read());
    apis[0].Move(id, created->x_token(), 5);
    if (round % 2 == 0) apis[0].Resign(id, created->o_token());
    apis[0].Delete(id, created->owner_token());
    const std::vector<int> rest = Range(2, round % 2 == 0 ? 3 : 2);
    EXPECT_EQ(watch->ReadVersions(), rest);
    EXPECT_EQ(watch->Finish(), round % 2 == 0 ? "OK" : "NOT_FOUND/GAME_NOT_FOUND");
    EXPECT_EQ(apis[1].Watch(id, 2)->ReadVersions(), rest) << "a watcher that was away";
    EXPECT_THAT(apis[1].Watch(id, 1)->ReadVersions(), ElementsAre()) << "a new one";
  }
}

TEST_F(BadDay, AfterARestoreNobodyIsShownAVanishedMove) {
  const Scratch folder;
  const Server player(flags_);
  Server slow({flags_[0], "--poll_interval=1h"});
  const Api api(player.address());
  const auto created = api.Create();
  const std::string& id = created->game().id();
  api.Move(id, created->x_token(), 5);
  const std::string dump = folder / "dump.sql";
  ASSERT_EQ(Execute({Postgres::Tool("pg_dump"), "--clean", "--file=" + dump, url_}).code, 0);
  api.Move(id, created->o_token(), 1);
  api.Move(id, created->x_token(), 2);

  const std::array watches = {api.Watch(id), Api(slow.address()).Watch(id)};
  for (const auto& watch : watches) ASSERT_EQ(watch->Read().value().game().record(), "5 1 2");
  Process cli({Binary("tictactoe"), "watch", id, "--server=" + player.address()});
  ASSERT_TRUE(cli.ReadUntil("Move 3"));
  // The second replica hears nothing until new play has passed the old version.
  Process& sleeper = slow.process();
  sleeper.Signal(SIGSTOP);
  // The restore can lose a deadlock with a replica, and is then run again.
  const Words restore = {Postgres::Tool("psql"), "-Xq1", "-vON_ERROR_STOP=1", "--file=" + dump,
                         url_};
  ASSERT_TRUE(Eventually([&] { return Execute(restore).code == 0; }));

  EXPECT_THAT(watches[0]->Finish(), ::testing::AnyOf("OUT_OF_RANGE/VERSION_AHEAD", kUnavailable));
  EXPECT_TRUE(cli.ReadUntil("gone back to an earlier state"));
  ASSERT_TRUE(Eventually([&] { return api.Move(id, created->o_token(), 9, 2).outcome == "OK"; }));
  api.Move(id, created->x_token(), 8);
  api.Move(id, created->o_token(), 7);
  sleeper.Signal(SIGCONT);
  std::optional<v1::WatchGameResponse> third;
  ASSERT_TRUE(
      Eventually([&] { return (third = Api(slow.address()).Watch(id, 3)->Read()).has_value(); }));
  EXPECT_EQ(third->game().record(), "5 9");
  EXPECT_THAT(watches[1]->ReadVersions(), ElementsAre());
  EXPECT_EQ(watches[1]->Finish(), "OUT_OF_RANGE/VERSION_AHEAD");
  EXPECT_TRUE(cli.ReadUntil("Move 4: O played 7"));
}

TEST_F(BadDay, AReplicaWhoseClockIsAYearAheadHarmsNothing) {
  REQUIRE_TOOL("faketime");
  const Server sound(flags_);
  const Api api(sound.address());
  const auto timed = api.Create("time_control {per_move {seconds: 3600}}");
  const auto idle = api.Create();
  Server skewed(flags_, SkewedClockEnvironment("+1y"));
  EXPECT_THAT(skewed.Http("/readyz"), StartsWith("503"));
  EXPECT_TRUE(Probe(skewed, "/trafficz", "503"));
  EXPECT_THAT(skewed.process().output(), HasSubstr("ahead of the database's"));
  EXPECT_EQ(Api(skewed.address()).MoveOn(timed.response, timed->game()).outcome, kUnavailable);
  EXPECT_EQ(api.Get(idle->game().id()).outcome, "OK");
  EXPECT_EQ(api.MoveOn(timed.response, timed->game())->game().state(), v1::GAME_STATE_IN_PROGRESS);
  EXPECT_THAT(sound.Http("/readyz"), StartsWith("200"));
}

TEST_F(BadDay, AReplicaWhoseClockIsAheadNeverCallsARematchTooLate) {
  REQUIRE_TOOL("faketime");
  const Server right(flags_);
  const auto made = Api(right.address()).Create(kAllowAll);
  Api(right.address()).Resign(made->game().id(), made->x_token());
  const Server ahead(flags_, SkewedClockEnvironment("+1y"));
  EXPECT_EQ(
      Api(ahead.address()).Do("CreateRematch", made->game().id(), As(made->x_token())).outcome,
      kUnavailable);
}

TEST_F(BadDay, EveryTableHasAKeyAndTheTotalsSurviveTheirFolding) {
  const Server server(flags_);
  EXPECT_EQ(
      Sql("SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace "
          "AND relkind = 'r' AND oid NOT IN (SELECT indrelid FROM pg_index WHERE indisprimary)"),
      "");
  Sql("CREATE PUBLICATION everything FOR ALL TABLES");
  const Api api(server.address());
  const auto created = api.Create("o {bot_level: 1}");
  // As a released server writes: to `games` alone.
  Sql("INSERT INTO games SELECT int4send(n), 1, 2, n % 2, 1, NULL, NULL, '', NULL, '' "
      "FROM generate_series(1, 20000) AS n");
  Sql("DELETE FROM games WHERE id <= int4send(3000) AND data = ''");
  EXPECT_EQ(api.Delete(created->game().id(), created->owner_token()).outcome, "OK");
  EXPECT_EQ(Sql("SELECT * FROM totals"), "17000|8500\n");
  EXPECT_EQ(Sql("SELECT count(*) <= 1024 FROM total_changes"), "t\n");
}

TEST_F(BadDay, AnOptionInTheUrlMayHoldAnAtSign) {
  Sql(R"(CREATE ROLE "me@corp" SUPERUSER LOGIN PASSWORD 'pw')");
  const Server server({"--store=postgresql://127.0.0.1:" + std::to_string(postgres_.port()) + "/" +
                       database_ + "?user=me@corp&password=pw"});
  EXPECT_EQ(Api(server.address()).Create().outcome, "OK");
}

TEST_F(BadDay, AnOptionThatLibpqLacksIsNamed) {
  ExpectNoStart({flags_[0] + "?pgbouncer=true"}, "libpq has no option pgbouncer");
}

TEST_F(BadDay, AReplicaThatCannotHaveAllItsConnectionsIsNotReadyAndSaysWhy) {
  Sql("CREATE ROLE thrifty LOGIN PASSWORD 'pw'; GRANT ALL ON SCHEMA public TO thrifty");
  const Server server({"--store=postgresql://thrifty:pw@127.0.0.1:" +
                           std::to_string(postgres_.port()) + "/" + database_,
                       flags_[1]});
  Sql("ALTER ROLE thrifty CONNECTION LIMIT 3;"
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'thrifty'");
  EXPECT_TRUE(
      Eventually([&] { return CountOf(server.Http("/readyz"), "too many connections") == 1; }));
  for (int i = 0; i < 20; ++i) {
    Api(server.address()).Create();
    EXPECT_THAT(server.Http("/readyz"), StartsWith("503"));
  }
  Sql("ALTER ROLE thrifty CONNECTION LIMIT -1");
  EXPECT_TRUE(Probe(server, "/readyz", "200"));
}

TEST_F(BadDay, AMigrationThatIsHeldUpFinishesAndSaysHowFarItIs) {
  Sql(Contents(Source("tests/fixtures/format-2.sql")));
  Process holder({Postgres::Tool("psql"), "-X", url_});
  holder.Send("BEGIN; LOCK tombstones; SELECT 'held';\n");
  ASSERT_TRUE(holder.ReadUntil("1 row"));
  Process server({Binary("tictactoe-server"), "--listen=127.0.0.1:0", flags_[0]});
  for (int i = 0; i < 2; ++i) ASSERT_TRUE(server.ReadUntil("migrating step=\"1 of "));
  holder.Send("COMMIT;\n");
  EXPECT_EQ(Api(server.ReadUntil("listening on ").value()).Create().outcome, "OK");
}

TEST(Standby, IsNotTakenForThePrimary) {
  Postgres postgres;
  postgres.Crash();
  postgres.folder().Write("data/standby.signal", "");
  postgres.Start();
  ExpectNoStart({"--store=" + postgres.Url("postgres")}, "standby");
}

TEST(Standby, LosingTheSynchronousOneUsesUpFewConnections) {
  Postgres postgres;
  const auto name_standby = [&](const std::string& name) {
    postgres.Sql("postgres", "ALTER SYSTEM SET synchronous_standby_names = '" + name + "'");
    postgres.Sql("postgres", "SELECT pg_reload_conf()");
  };
  Server server({"--store=" + postgres.Url("postgres"), "--store_connections=1"});
  const Api api(server.address());
  name_standby("gone");
  ASSERT_TRUE(server.process().ReadUntil("waiting for a synchronous standby"));
  for (int i = 0; i < 20; ++i) EXPECT_EQ(api.Create().outcome, kUnavailable);
  EXPECT_EQ(postgres.Sql("postgres",
                         "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"),
            "1\n");
  EXPECT_THAT(server.Http("/readyz"), StartsWith("503"));
  name_standby("");
  EXPECT_TRUE(Eventually([&] { return api.Create().outcome == "OK"; }));
}

}  // namespace
}  // namespace tictactoe::testing
