// Rows, pages and files that are not as they were written.
#include <filesystem>

#include "absl/strings/str_replace.h"
#include "tests/support/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {
namespace {

const std::string kDamaged = "DATA_LOSS/GAME_DAMAGED";

class Damage : public ::testing::TestWithParam<std::string> {
 protected:
  bool on_sqlite() const { return GetParam() == "sqlite"; }

  std::string Sql(const std::string& statement) const {
    if (!on_sqlite()) return Postgres::Shared().Sql(database_, statement);
    const Ran ran = Execute({"sqlite3", "-cmd", ".timeout 5000", folder_ / "games.db", statement});
    EXPECT_EQ(ran.code, 0) << ran.output;
    return ran.output;
  }

  // Runs `UPDATE games SET assignment` on one game.
  void Spoil(const std::string& id, const std::string& assignment) const {
    const std::string hex = absl::StrReplaceAll(id, {{"-", ""}});
    const std::string literal = on_sqlite() ? "x'" + hex + "'" : "'\\x" + hex + "'";
    Sql("UPDATE games SET " + assignment + " WHERE id = " + literal);
  }

  Ran Tool(Words arguments) const {
    arguments.insert(arguments.begin(), {Binary("tictactoe-server"), store_});
    return Execute(arguments);
  }

  const Scratch folder_;
  const std::string database_ = on_sqlite() ? "" : Postgres::Shared().NewDatabase();
  const std::string store_ = "--store=" + (on_sqlite() ? "sqlite:" + folder_ / "games.db"
                                                       : Postgres::Shared().Url(database_));
};

INSTANTIATE_TEST_SUITE_P(On, Damage, ::testing::Values("sqlite", "postgres"),
                         [](const auto& one) { return one.param; });

TEST_P(Damage, OneGameIsLostAndNothingElse) {
  Server server({store_});
  Api api(server.address());
  const std::string labelled = kOwner + "labels {key: 'round' value: '1'}";
  const auto cut = api.Create(labelled + "request_id: 'cut'");
  const auto renumbered = api.Create(labelled);
  const auto whole = api.Create(labelled);
  EXPECT_EQ(Tool({"check"}).code, 0) << "it runs beside a server";
  server.Stop(SIGTERM);
  Spoil(cut->game().id(), "data = substr(data, 1, 60)");
  Spoil(renumbered->game().id(), "version = 7");

  const Ran checked = Tool({"check"});
  const Ran copied = Tool({"copy", "sqlite:" + folder_ / "rescued.db"});
  for (const Ran& ran : {checked, copied}) {
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.output, HasSubstr("games=\"1\""));
    EXPECT_THAT(ran.output, HasSubstr("damaged game=\"" + cut->game().id()));
    EXPECT_THAT(ran.output, HasSubstr("damaged game=\"" + renumbered->game().id()));
  }
  const Server rescued({"--store=sqlite:" + folder_ / "rescued.db"});
  EXPECT_EQ(Api(rescued.address()).Get(whole->game().id()).outcome, "OK");

  server.Start();
  api = Api(server.address());
  EXPECT_EQ(api.Create(labelled + "request_id: 'cut'").outcome, kDamaged);
  EXPECT_THAT(api.List(labelled)->games(), ::testing::SizeIs(1));
  for (const auto& created : {cut, renumbered}) {
    const std::string& id = created->game().id();
    EXPECT_EQ(api.Get(id).outcome, kDamaged);
    EXPECT_EQ(api.Move(id, created->x_token(), 5).outcome, kDamaged);
    EXPECT_EQ(api.Watch(id)->Finish(), kDamaged);
    EXPECT_EQ(api.Delete(id, "somebody-elses-token").outcome, "PERMISSION_DENIED/BAD_TOKEN");
    EXPECT_EQ(api.Delete(id, created->owner_token()).outcome, "OK");
    EXPECT_EQ(api.Get(id).outcome, "NOT_FOUND/GAME_NOT_FOUND");
  }
  EXPECT_EQ(Sql("SELECT count(*) FROM listings"), "2\n");
  EXPECT_GT(server.Metric("damaged_reads_total"), 0);
  EXPECT_EQ(server.Metric("store_up"), 1);
  EXPECT_THAT(server.process().output(), HasSubstr("Game " + cut->game().id() + " is damaged"));
  EXPECT_EQ(server.Stop(SIGTERM), 0);
}

TEST_P(Damage, ADamagedGameExpiresEvenIfItsClockWasRunning) {
  Server server({store_, "--retention=300ms", "--poll_interval=20ms"});
  const std::string id =
      Api(server.address()).Create("time_control {per_move {seconds: 3600}}")->game().id();
  server.Stop(SIGTERM);
  Spoil(id, "data = substr(data, 1, 60), due_at = 1, deadline = 1");
  server.Start();
  const Api api(server.address());
  EXPECT_TRUE(Eventually([&] { return api.Get(id).outcome == "NOT_FOUND/GAME_NOT_FOUND"; }));
}

class Files : public ServerTest {
 protected:
  Files() : ServerTest({"--poll_interval=20ms"}) {}

  Words BackUpTo(const std::string& name) const {
    return {Binary("tictactoe-server"), "--store=sqlite:" + file_, "backup", folder_ / name};
  }
};

TEST_F(Files, OnceRemovedOrReplacedTheyTakeNoMoreMoves) {
  ASSERT_EQ(Execute(BackUpTo("saved.db")).code, 0);
  for (const char* deed : {"rm games.db games.db-wal games.db-shm", "rm games.db-wal",
                           "cp saved.db new.db && mv new.db games.db", "cp saved.db games.db"}) {
    const auto created = api_.Create();
    ASSERT_EQ(Execute({"env", "-C", folder_.path(), "sh", "-c", deed}).code, 0);
    EXPECT_EQ(api_.MoveOn(created.response, created->game()).outcome,
              "UNAVAILABLE/STORE_UNAVAILABLE")
        << deed;
    EXPECT_TRUE(Eventually([&] { return server_.Http("/readyz").starts_with("503"); })) << deed;
    EXPECT_TRUE(server_.process().ReadUntil("has been removed or replaced")) << deed;
    EXPECT_EQ(server_.Stop(SIGTERM), 0);
    if (std::string_view(deed).starts_with("cp")) {
      EXPECT_TRUE(Contents(file_) == Contents(folder_ / "saved.db")) << deed;
      ExpectNoStart({"--store=sqlite:" + file_}, "games.db-wal is left from the file");
    }
    Execute({"env", "-C", folder_.path(), "sh", "-c", "rm -f games.db*"});
    Restart(SIGTERM);
  }
}

TEST_F(Files, BackupsThatRaceEachLeaveAWholeOne) {
  for (int i = 0; i < 300; ++i) api_.Create();
  for (int round = 0; round < 3; ++round) {
    EXPECT_THAT(Race(4, [&](int) { return Execute(BackUpTo("saved.db")).code; }),
                ::testing::Each(0));
    const Ran ran =
        Execute({Binary("tictactoe-server"), "--store=sqlite:" + folder_ / "saved.db", "check"});
    EXPECT_THAT(ran.output, HasSubstr("whole games=\"300\""));
  }
  EXPECT_EQ(Execute({"find", folder_.path(), "-name", "*partial*"}).output, "");
}

TEST_F(Files, ACorruptPageStopsOnlyTheClocksOnIt) {
  const std::string timed = "time_control {per_move {seconds: 3} forgive_outages: false}";
  const std::string mark = "the-game-on-the-bad-page";
  const std::string marked = timed + " x {name: '" + mark + "'}";
  // SQLite rebalances a full page with its neighbours, so the games to watch lie further off.
  Words ids(200);
  for (int i = 0; i < 200; ++i) ids[i] = api_.Create(i == 100 ? marked : timed)->game().id();
  server_.Stop(SIGTERM);
  // A file this large is not checked in full at start-up.
  Execute({"sqlite3", file_, "CREATE TABLE ballast AS SELECT zeroblob(17 << 20)"});
  std::string bytes = Contents(file_);
  for (size_t at = 0; (at = bytes.find(mark)) != std::string::npos;) {
    bytes.replace(at / 4096 * 4096, 4096, 4096, 'x');
  }
  folder_.Write("games.db", bytes);
  Restart(SIGTERM);

  EXPECT_EQ(api_.Get(ids[100]).outcome, kDamaged);
  // Nothing here asks for a timeout, so each one comes from the scheduler.
  for (const std::string& id : {ids.front(), ids.back()}) {
    EXPECT_TRUE(api_.Watch(id, 2)->Read().value().event().has_timed_out());
  }
  const auto created = api_.Create();
  EXPECT_EQ(api_.MoveOn(created.response, created->game()).outcome, "OK");
  const Ran checked = Execute({Binary("tictactoe-server"), "--store=sqlite:" + file_, "check"});
  EXPECT_THAT(checked.output, HasSubstr("damaged game=\"" + ids[100]));
  EXPECT_LT(CountOf(checked.output, "damaged"), 30);
}

}  // namespace
}  // namespace tictactoe::testing
