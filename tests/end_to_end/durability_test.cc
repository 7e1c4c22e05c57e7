// The SQLite file through crashes, full disks, bad starts and backups.
#include <sys/resource.h>

#include <filesystem>

#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

class Durability : public ServerTest {
 protected:
  void ExpectRefusedUntouched(const std::string& reason, const Words& prefix = {}) {
    const std::string before = Contents(file_);
    ExpectNoStart({"--store=sqlite:" + file_}, reason, prefix);
    EXPECT_TRUE(Contents(file_) == before);
  }
};

TEST_F(Durability, SigkillUnderLoadLosesNoAnsweredMove) {
  for (int round = 0; round < 3; ++round) {
    std::atomic<int> moves = 0;
    const auto answered = Race(8, [&](int /*player*/) {
      std::map<std::string, std::string> records;
      for (Reply<v1::CreateGameResponse> created;
           (created = api_.Create("variant: VARIANT_ULTIMATE")).outcome == "OK";) {
        for (v1::Game game = created->game(); !game.id().empty();
             game = api_.MoveOn(created.response, game)->game()) {
          records[game.id()] = game.record();
          if (++moves == 200 + 77 * round) server_.process().Signal(SIGKILL);
        }
      }
      return records;
    });
    ASSERT_GE(moves, 200);
    Restart(SIGKILL);
    for (const auto& records : answered) {
      for (const auto& [id, record] : records) {
        const auto found = api_.Get(id);
        EXPECT_EQ(found.outcome, "OK");
        EXPECT_THAT(found->game().record(), StartsWith(record));
      }
    }
  }
}

TEST_F(Durability, AFileThatCannotGrowRefusesTheMoveAndLosesNothing) {
  const auto created = api_.Create("variant: VARIANT_ULTIMATE");
  const v1::Game game = PlayOn(api_, created.response, 3);
  rlimit size = {std::filesystem::file_size(file_ + "-wal") + 100, RLIM_INFINITY};
  ASSERT_EQ(prlimit(server_.process().pid(), RLIMIT_FSIZE, &size, nullptr), 0);
  EXPECT_EQ(api_.MoveOn(created.response, game).outcome, "UNAVAILABLE/STORE_UNAVAILABLE");
  EXPECT_EQ(api_.Get(game.id())->game().record(), game.record());

  size.rlim_cur = RLIM_INFINITY;
  ASSERT_EQ(prlimit(server_.process().pid(), RLIMIT_FSIZE, &size, nullptr), 0);
  EXPECT_EQ(api_.MoveOn(created.response, game)->game().version(), 5);
  Restart(SIGKILL);
  EXPECT_EQ(api_.Get(game.id())->game().version(), 5);
}

TEST_F(Durability, APortOrAFileInUseIsRefused) {
  ExpectNoStart({"--listen=" + server_.address()}, "Address already in use");
  ExpectRefusedUntouched("another server is using it");
  EXPECT_EQ(api_.Create().outcome, "OK");
}

TEST_F(Durability, AFileThatIsNotOursToWriteIsRefusedAndLeftAlone) {
  api_.Create();
  server_.Stop(SIGTERM);
  const std::string good = Contents(file_);

  Execute({"sqlite3", file_, "PRAGMA user_version = 3"});
  ExpectRefusedUntouched("a newer server wrote it");
  Execute({"sqlite3", file_, "PRAGMA user_version = 1; PRAGMA application_id = 7"});
  ExpectRefusedUntouched("another program's database");
  folder_.Write("games.db", std::string(good).replace(4096, 4096, 4096, 'x'));
  ExpectRefusedUntouched("corrupt");
  folder_.Write("games.db", good.substr(0, good.size() / 2));
  ExpectRefusedUntouched("corrupt");
  for (const char* text : {"x", "a shopping list, and no database at all\n"}) {
    folder_.Write("games.db", text);
    ExpectRefusedUntouched("not a database");
  }
  folder_.Write("games.db", good);
  std::filesystem::permissions(file_, std::filesystem::perms::owner_read);
  ExpectRefusedUntouched("Permission denied", geteuid() == 0
                                                  ? Words{"setpriv", "--bounding-set=-dac_override"}
                                                  : Words{});
  ExpectNoStart({"--store=sqlite:" + folder_ / "no/such.db"}, "No such file or directory");
}

TEST_F(Durability, ABackupTakenDuringPlayRestores) {
  const auto created = api_.Create("variant: VARIANT_ULTIMATE");
  const v1::Game game = PlayOn(api_, created.response, 5);
  const Words back_up = {Binary("tictactoe-server"), "--store=sqlite:" + file_, "backup",
                         folder_ / "backup.db"};
  {
    const std::jthread load([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) PlayOn(api_, api_.Create().response);
    });
    EXPECT_EQ(Execute(back_up).code, 0);
  }
  EXPECT_EQ(Execute(back_up).code, 0) << "an earlier backup is replaced";
  for (const std::string& other :
       {file_, folder_.Write("notes", "mine"), folder_.Write("empty", "")}) {
    Words over = back_up;
    over.back() = other;
    EXPECT_THAT(Execute(over).output, HasSubstr("already exists")) << other;
  }
  const Server restored({"--store=sqlite:" + folder_ / "backup.db"});
  EXPECT_EQ(Api(restored.address()).MoveOn(created.response, game)->game().version(), 7);
}

}  // namespace
}  // namespace tictactoe::testing
