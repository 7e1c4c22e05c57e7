// restore puts a whole backup in place or changes nothing, and no tool leaves a table behind.
#include <filesystem>

#include "tests/end_to_end/tools.h"
#include "tests/support/people.h"
#include "tests/support/puzzles.h"

namespace tictactoe::testing {
namespace {

class Restore : public ServerTest {
 protected:
  Restore() { EXPECT_EQ(RunTool(store_, {"backup", backup_}).code, 0); }

  static bool Has(const std::string& file, const std::string& game) {
    const Server server({"--store=sqlite:" + file});
    return Api(server.address()).Get(game).outcome == "OK";
  }
  Ran InShell(const std::string& rest) const {
    return Execute({"sh", "-c", R"(cd "$2" && "$0" --store="$1" )" + rest,
                    Binary("tictactoe-server"), store_, folder_.path()});
  }
  std::string Listing() const { return Execute({"ls", folder_.path()}).output; }

  const std::string store_ = "sqlite:" + file_;
  const std::string backup_ = folder_ / "backup.db";
  const std::string early_ = api_.Create()->game().id();
};

TEST_F(Restore, KeepsWhatItReplacesWithTheLogOfAServerThatWasKilled) {
  const std::string late = api_.Create()->game().id();
  EXPECT_THAT(RunTool(store_, {"restore", backup_}).output, HasSubstr("a server is using it"));
  EXPECT_EQ(api_.Create().outcome, "OK");
  server_.Stop(SIGKILL);
  for (const std::string kept : {".replaced-1", ".replaced-2"}) {
    const Ran ran = RunTool(store_, {"restore", backup_});
    EXPECT_EQ(ran.code, 0);
    EXPECT_THAT(ran.output, HasSubstr(kept));
  }
  EXPECT_TRUE(Has(file_, early_));
  EXPECT_FALSE(Has(file_, late));
  EXPECT_TRUE(Has(file_ + ".replaced-1", late));
}

TEST_F(Restore, RefusesAllButAWholeBackupAndLeavesNoLitter) {
  server_.Stop(SIGTERM);
  const std::string good = Contents(backup_);
  const std::string before = Contents(file_);
  const std::string listing = Listing();
  for (const std::string& bad :
       {std::string(), std::string("games"), good.substr(0, good.size() / 2),
        good.substr(0, good.size() - 100), std::string(good).replace(4096, 4096, 4096, 0)}) {
    folder_.Write("backup.db", bad);
    for (const char* command : {"restore backup.db", "restore - < backup.db", "restore none.db"}) {
      const Ran ran = InShell(command);
      EXPECT_EQ(ran.code, 1) << command;
      EXPECT_THAT(ran.output, HasSubstr("cannot restore"));
    }
  }
  EXPECT_TRUE(Contents(file_) == before);
  EXPECT_EQ(Listing(), listing);
  EXPECT_THAT(RunTool("postgresql://", {"restore", backup_}).output, HasSubstr("pg_restore"));
}

TEST_F(Restore, KeepsTheLogsOfAFileThatWasMovedAsideAndSweepsAfterAKilledRestore) {
  server_.Stop(SIGKILL);
  const std::string log = Contents(file_ + "-wal");
  std::filesystem::rename(file_, folder_ / "aside");
  folder_.Write("games.db-journal", "a journal");
  std::filesystem::create_directory(file_ + ".work");
  folder_.Write("games.db.work/restored.db", "half a copy");
  EXPECT_EQ(RunTool(store_, {"restore", backup_}).code, 0);
  EXPECT_TRUE(Contents(file_ + ".replaced-1-wal") == log);
  EXPECT_EQ(Contents(file_ + ".replaced-1-journal"), "a journal");
  EXPECT_THAT(Listing(), Not(::testing::ContainsRegex("db-journal|db-wal|work")));
  EXPECT_TRUE(Has(file_, early_));
}

TEST_F(Restore, GivesTheNewFileTheOldOnesRightsOrElseToTheFoldersOwner) {
  server_.Stop(SIGTERM);
  const std::string owner = geteuid() == 0 ? "4321" : std::to_string(geteuid());
  const auto rights_after = [&](const std::string& preparation) {
    EXPECT_EQ(Execute({"sh", "-c", "cd $0 && " + preparation, folder_.path()}).code, 0);
    EXPECT_EQ(RunTool(store_, {"restore", backup_}).code, 0);
    return Execute({"stat", "--format=%u %a", file_}).output;
  };
  EXPECT_EQ(rights_after("chmod 660 games.db && chown " + owner + " games.db"), owner + " 660\n");
  EXPECT_EQ(rights_after("rm games.db && chown " + owner + " ."), owner + " 600\n");
}

TEST_F(Restore, TakesThroughAPipeWhatBackupGives) {
  const Ran ran = InShell(R"(backup - | "$0" --store=sqlite:new.db restore -)");
  EXPECT_EQ(ran.code, 0) << ran.output;
  EXPECT_TRUE(Has(folder_ / "new.db", early_));
  EXPECT_EQ(InShell("backup - > /dev/full").code, 1);
  EXPECT_THAT(Listing(), Not(HasSubstr(".work")));
}

void UseEveryFeature(const Api& api) {
  const Someone ann = NewPlayer(api, "Ann");
  const Someone bob = NewPlayer(api, "Bob");
  api.Ask<v1::CreateLinkCodeResponse>(By(ann.token));
  api.Ask<v1::SignOutResponse>(By(NewDevice(api, bob.token)));
  api.Ask<v1::GetPlayerResponse>(By(ann.token));  // This makes the key for Web Push.
  api.Resign(NewGameOf(api, ann, bob, {5, 1}, "rated: true"), ann.token);
  AwaitRating(api, ann, 1);
  const std::string seek =
      api.Ask<v1::CreateSeekResponse>(By(ann.token) + "time_control {initial {seconds: 600}}")
          ->seek()
          .id();
  api.Ask<v1::AcceptSeekResponse>(By(bob.token) + "seek_id: '" + seek + "'");
  const std::string cup =
      "tournament_id: '" + api.Ask<v1::CreateTournamentResponse>(kOwner)->tournament().id() + "'";
  for (const Someone& player : {ann, bob})
    api.Ask<v1::JoinTournamentResponse>(By(player.token) + cup);
  api.Ask<v1::StartTournamentResponse>(kOwner + cup);
  EXPECT_TRUE(Eventually([&] { return api.List(By(ann.token))->games_size() == 3; }));
  const ShippedPuzzle puzzle = PuzzleOfLength(1);
  api.Ask<v1::TryPuzzleResponse>(By(ann.token) + "puzzle_id: '" + puzzle.id + "' moves: '" +
                                 puzzle.solution + "'");
}

TEST(EveryTable, ComesWholeThroughBackupRestoreAndACopyToPostgresAndBack) {
  const Scratch folder;
  const auto store = [&](const std::string& name) { return "sqlite:" + folder / name; };
  Server server({"--store=" + store("first"), "--public_url=https://games.example"});
  UseEveryFeature(Api(server.address()));
  server.Stop(SIGTERM);
  const std::string postgres = Postgres::Shared().Url(Postgres::Shared().NewDatabase());
  ASSERT_EQ(RunTool(store("first"), {"backup", folder / "backup"}).code, 0);
  ASSERT_EQ(RunTool(store("restored"), {"restore", folder / "backup"}).code, 0);
  ASSERT_EQ(RunTool(store("restored"), {"copy", postgres}).code, 0);
  ASSERT_EQ(RunTool(postgres, {"copy", store("last")}).code, 0);

  const auto ask = [&](const std::string& name, const std::string& query) {
    return LinesOf(Execute({"sqlite3", "-quote", folder / name, query}).output);
  };
  Words empty_tables;
  for (const std::string& table :
       ask("first", "SELECT name FROM sqlite_schema WHERE type = 'table'")) {
    const Words rows = ask("first", "SELECT * FROM " + table);
    if (rows.empty()) empty_tables.push_back(table);
    EXPECT_THAT(ask("last", "SELECT * FROM " + table), ::testing::UnorderedElementsAreArray(rows))
        << table;
  }
  // A new table shows here until UseEveryFeature fills it. The tools' other tests fill the first
  // three, the next four tell of outages and open streams, and only 1.1.0 writes to the last.
  const Words may_be_empty = {"'feeds'",    "'feed_entries'",    "'tombstones'",
                              "'outages'",  "'refused_calls'",   "'notices'",
                              "'presence'", "'active_bot_games'"};
  EXPECT_THAT(empty_tables, ::testing::IsSubsetOf(may_be_empty));
}

}  // namespace
}  // namespace tictactoe::testing
