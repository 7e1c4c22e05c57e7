// backup, check and copy exit with 0 only when their result is whole, and harm nothing that is.
#include "tests/end_to_end/tools.h"

#include <filesystem>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "tests/support/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {
namespace {

// A store in which every kind of row is to be found, and what a caller can read of it.
class Stocked {
 public:
  explicit Stocked(const std::string& store) {
    Server server({"--store=" + store});
    const Api api(server.address());
    for (int i = 0; i < 4; ++i) {
      const auto made = api.Create(kOwner + "feed: true request_id: '" + std::to_string(i) + "'");
      PlayOn(api, made.response, i);
      if (i == 3) api.Delete(made->game().id(), made->owner_token());
    }
    games_ = api.List(kOwner)->DebugString();
    const auto feed = api.Feed(kOwner);
    for (int entry = 0; entry < 11; ++entry) entries_.push_back(feed->Read().value());
    server.Stop(SIGTERM);
  }

  // The feed has either every entry or, if that is allowed, none of them and no old cursor.
  void ExpectIn(const std::string& store, bool feed_may_expire = false) const {
    const Server server({"--store=" + store});
    const Api api(server.address());
    EXPECT_EQ(api.List(kOwner)->DebugString(), games_);
    const auto feed = api.Feed(kOwner + "cursor: '" + entries_[0].cursor() + "'");
    for (size_t i = 1; i < entries_.size(); ++i) {
      const std::optional<v1::WatchFeedResponse> entry = feed->Read();
      if (!entry && feed_may_expire && i == 1) {
        EXPECT_EQ(feed->Finish(), "OUT_OF_RANGE/CURSOR_EXPIRED");
        return;
      }
      EXPECT_EQ(entry.value().cursor(), entries_[i].cursor());
    }
  }

 private:
  std::string games_;
  std::vector<v1::WatchFeedResponse> entries_;
};

class Tools : public ::testing::Test {
 protected:
  const Scratch folder_;
  const std::string file_ = folder_ / "games.db";
  const std::string store_ = "sqlite:" + file_;
  const std::string backup_ = folder_ / "backup.db";
};

TEST_F(Tools, FindDamageToEachTableAndIndexOfSqlite) {
  const Stocked stocked(store_);
  ASSERT_EQ(RunTool(store_, {"backup", backup_}).code, 0);
  const std::string good_backup = Contents(backup_);
  const std::string good = Contents(file_);
  const Words parts = LinesOf(
      Execute({"sqlite3", file_, "SELECT rootpage, name FROM sqlite_schema WHERE rootpage > 0"})
          .output);
  EXPECT_GT(parts.size(), 15);
  for (const std::string& part : parts) {
    SCOPED_TRACE(part);
    const std::string damaged =
        std::string(good).replace((std::stoul(part) - 1) * 4096, 4096, 4096, 0);
    folder_.Write("games.db", damaged);
    const std::string rescued = "sqlite:" + folder_ / ("rescued" + part.substr(0, part.find('|')));
    for (const Words& words : {Words{"check"}, Words{"backup", backup_}, Words{"copy", rescued}}) {
      const Ran ran = RunTool(store_, words);
      EXPECT_EQ(ran.code, 1) << ran.output;
    }
    EXPECT_TRUE(Contents(backup_) == good_backup);
    EXPECT_TRUE(Contents(file_) == damaged);
    const Ran checked = RunTool(rescued, {"check"});
    EXPECT_EQ(checked.code, 0) << checked.output;
    if (!part.ends_with("|games")) stocked.ExpectIn(rescued, /*feed_may_expire=*/true);
  }
  stocked.ExpectIn("sqlite:" + backup_);
}

TEST_F(Tools, FindDamageToEachTableAndIndexOfPostgres) {
  Postgres postgres({"fsync=off"});
  const std::string original = postgres.NewDatabase();
  const Stocked stocked(postgres.Url(original));
  const Words parts = LinesOf(
      postgres.Sql(original,
                   "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace "
                   "AND relkind IN ('r', 'i') AND pg_relation_size(oid) > 0"));
  EXPECT_GT(parts.size(), 20);
  for (const std::string& part : parts) {
    SCOPED_TRACE(part);
    // Its pages have yet to be read, so what is in the file counts.
    postgres.Sql("postgres",
                 absl::StrCat("CREATE DATABASE ", part, " STRATEGY file_copy TEMPLATE ", original));
    const std::string path =
        LinesOf(postgres.Sql(part, "SELECT pg_relation_filepath('" + part + "')"))[0];
    const std::string file = postgres.folder() / ("data/" + path);
    const std::string rubbish(std::filesystem::file_size(file), 'x');
    std::fstream(file, std::ios::in | std::ios::out) << rubbish;

    const std::string rescued = "sqlite:" + folder_ / part;
    for (const Words& words : {Words{"check"}, Words{"copy", rescued}}) {
      const Ran ran = RunTool(postgres.Url(part), words);
      EXPECT_EQ(ran.code, 1) << ran.output;
    }
    if (part.starts_with("feed")) stocked.ExpectIn(rescued, /*feed_may_expire=*/true);
  }
}

TEST_F(Tools, FindRowsThatAreMissingThoughEveryPageIsSound) {
  const Stocked stocked(store_);
  const std::string good = Contents(file_);
  for (const char* loss :
       {"DELETE FROM feed_entries WHERE place = 3", "DELETE FROM feeds", "DELETE FROM listings",
        "UPDATE totals SET games = 7", "UPDATE tombstones SET data = 'x'"}) {
    folder_.Write("games.db", good);
    ASSERT_EQ(Execute({"sqlite3", file_, loss}).code, 0);
    EXPECT_EQ(RunTool(store_, {"check"}).code, 1) << loss;
    EXPECT_EQ(RunTool(store_, {"backup", backup_}).code, 1) << loss;
    EXPECT_FALSE(std::filesystem::exists(backup_));
  }
}

TEST_F(Tools, CheckAndBackUpAStoreInUseButCopyOnlyOneAtRest) {
  const std::string url = Postgres::Shared().Url(Postgres::Shared().NewDatabase());
  for (const std::string& store : {store_, url}) {
    const Server server({"--store=" + store});
    const Api api(server.address());
    const std::jthread play([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) PlayOn(api, api.Create(kOwner + "feed: true").response);
    });
    for (int i = 0; i < 3; ++i) {
      const Ran checked = RunTool(store, {"check"});
      EXPECT_EQ(checked.code, 0) << checked.output;
      EXPECT_EQ(RunTool(store, {"backup", backup_}).code, store == store_ ? 0 : 1);
    }
    const Ran copied = RunTool(store, {"copy", "sqlite:" + folder_ / "copy.db"});
    EXPECT_EQ(copied.code, 1);
    EXPECT_THAT(copied.output, HasSubstr("server is using it"));
  }
  EXPECT_EQ(RunTool("memory", {"copy", url}).code, 1);
  EXPECT_EQ(RunTool(store_, {"copy", "memory"}).code, 1);
}

TEST_F(Tools, AnInterruptedBackupLeavesTheLastGoodOneAndNoLitter) {
  const Stocked stocked(store_);
  ASSERT_EQ(RunTool(store_, {"backup", backup_}).code, 0);
  const std::string good_backup = Contents(backup_);
  Execute({"sqlite3", file_,
           "CREATE TABLE ballast AS SELECT zeroblob(4000) FROM generate_series(1, 25000)"});
  const auto litter = [&] {
    return Execute({"find", folder_.path(), "-path", "*partial*/*"}).output;
  };
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    Process backing_up(ToolCommand(store_, {"backup", backup_}));
    // It is held still for each look, so that it cannot end in between.
    ASSERT_TRUE(Eventually([&] {
      backing_up.Signal(SIGSTOP);
      if (!litter().empty()) return true;
      backing_up.Signal(SIGCONT);
      return false;
    }));
    backing_up.Signal(signal);
    backing_up.Signal(SIGCONT);
    EXPECT_EQ(backing_up.Wait(), 128 + signal);
    EXPECT_TRUE(Contents(backup_) == good_backup);
    EXPECT_EQ(litter().empty(), signal != SIGKILL);
  }
  EXPECT_EQ(RunTool(store_, {"backup", backup_}).code, 0);
  EXPECT_EQ(litter(), "") << "the next backup clears up after one that was killed";
}

TEST_F(Tools, AnInterruptedCopyLeavesNothingAndCanBeRepeated) {
  const Stocked stocked(store_);
  Postgres& postgres = Postgres::Shared();
  const std::string database = postgres.NewDatabase();
  const std::string url = postgres.Url(database);
  Server({"--store=" + url}).Stop(SIGTERM);
  // The feeds are copied after the games.
  Process holder({Postgres::Tool("psql"), "-X", url});
  holder.Send("BEGIN; LOCK feed_entries; SELECT 'held';\n");
  ASSERT_TRUE(holder.ReadUntil("1 row"));
  Process copying(ToolCommand(store_, {"copy", url}));
  ASSERT_TRUE(Eventually([&] {
    return postgres.Sql(database, "SELECT count(*) FROM pg_locks WHERE NOT granted") != "0\n";
  }));
  copying.Signal(SIGKILL);
  holder.Send("COMMIT;\n");
  EXPECT_EQ(postgres.Sql(database, "SELECT count(*) FROM games"), "0\n");
  EXPECT_EQ(RunTool(store_, {"copy", url}).code, 0);
  stocked.ExpectIn(url);
}

// A real file system of 16 MiB, in a namespace that lasts as long as `mounter_`.
class SmallDisk : public Tools {
 protected:
  void SetUp() override {
    if (!mounter_.ReadUntil("mounted")) {
      REQUIRE_TOOL("a mount namespace");
    }
  }

  Words Inside(Words command) const {
    command.insert(command.begin(), {"nsenter", "--user", "--mount", "--preserve-credentials",
                                     "--target=" + std::to_string(mounter_.pid())});
    return command;
  }
  void Fill() const { Execute(Inside({"sh", "-c", "cat /dev/zero >>\"$0\"", disk_ / "ballast"})); }

  const Scratch disk_;
  Process mounter_{{"unshare", "--map-root-user", "--mount", "sh", "-ec",
                    R"(mount -t tmpfs -o size=16m small "$0"; echo mounted; exec cat)",
                    disk_.path()}};
  const std::string small_store_ = "sqlite:" + disk_ / "games.db";
};

TEST_F(SmallDisk, ABackupOrCopyThatDoesNotFitFailsAndHarmsNothing) {
  const Stocked stocked(store_);
  const Words back_up = Inside(ToolCommand(store_, {"backup", disk_ / "backup.db"}));
  ASSERT_EQ(Execute(back_up).code, 0);
  Fill();
  EXPECT_EQ(Execute(back_up).code, 1);
  EXPECT_EQ(Execute(Inside(ToolCommand(store_, {"copy", small_store_}))).code, 1);
  EXPECT_EQ(Execute(Inside({"find", disk_.path(), "-name", "*partial*"})).output, "");
  ASSERT_EQ(Execute(Inside({"cp", disk_ / "backup.db", backup_})).code, 0);
  stocked.ExpectIn("sqlite:" + backup_);
  stocked.ExpectIn(store_);
}

TEST_F(SmallDisk, NewGamesAreRefusedWhileThereIsRoomToFinishAndDeleteOldOnes) {
  Server server({"--store=" + small_store_}, {}, ServerUnder(Inside({})));
  Api api(server.address());
  std::string large;
  for (int i = 0; i < 16; ++i) {
    large += "labels {key: '" + std::to_string(i) + "' value: '" + std::string(250, 'v') + "'} ";
  }
  std::vector<v1::CreateGameResponse> games;
  auto created = api.Create(large);
  for (; created.outcome == "OK"; created = api.Create(large)) games.push_back(created.response);
  EXPECT_EQ(created.outcome, "RESOURCE_EXHAUSTED/LIMIT_REACHED");
  EXPECT_EQ(created.facts["limit_name"], "disk");
  EXPECT_EQ(PlayOn(api, games[0]).state(), v1::GAME_STATE_FINISHED);

  // Now something else takes all that is left.
  for (size_t game = 1; const int signal : {SIGTERM, SIGKILL}) {
    Fill();
    server.Stop(signal);
    Fill();
    const std::string rescued = "sqlite:" + folder_ / std::to_string(signal);
    const Ran copied = Execute(Inside(ToolCommand(small_store_, {"copy", rescued})));
    EXPECT_EQ(copied.code, 0) << copied.output;
    server.Start();
    api = Api(server.address());
    const v1::CreateGameResponse& old = games[game++];
    EXPECT_TRUE(
        Eventually([&] { return api.Delete(old.game().id(), old.owner_token()).outcome == "OK"; }));
  }
}

}  // namespace
}  // namespace tictactoe::testing
