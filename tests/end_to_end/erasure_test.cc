// What is left of a player who has been deleted: in the files, in a backup, and for opponents.
#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "tests/support/people.h"
#include "tests/support/puzzles.h"

namespace tictactoe::testing {
namespace {

class Erasure : public OnEachStore {
 protected:
  // SQLite's files and a new backup of them, or a pg_dump.
  std::string AllThatIsStored() {
    if (!on_sqlite()) return Execute({Postgres::Tool("pg_dump"), store_}).output;
    const std::string backup = folder_ / ("backup" + std::to_string(++backups_));
    EXPECT_EQ(Execute({Binary("tictactoe-server"), "--store=" + store_, "backup", backup}).code, 0);
    return Contents(file_) + Contents(file_ + "-wal") + Contents(backup);
  }

  // How many of the name and the id can be found, as text, as bytes or in hexadecimal.
  int TracesOf(const Someone& someone, const std::string& name) {
    const std::string stored = AllThatIsStored();
    const std::string id = absl::HexStringToBytes(absl::StrReplaceAll(someone.id, {{"-", ""}}));
    const auto found = [&](const std::string& bytes) {
      return CountOf(stored, bytes) + CountOf(stored, absl::BytesToHexString(bytes)) > 0 ? 1 : 0;
    };
    return found(name) + found(id) + found(someone.id);
  }

  int backups_ = 0;
};
RUN_ON_EACH_STORE(Erasure);

TEST_P(Erasure, NeitherTheNameNorTheIdIsLeftAndOpponentsKeepTheirGames) {
  const std::string fed =
      kOwner + "feed: true allow {rematch: true} labels {key: 'club' value: 'north'} ";
  const std::string won = NewGameOf(api_, ann_, bob_, {1, 4, 2, 5, 3}, fed);
  const std::string rematch = api_.Do("CreateRematch", won, As(bob_.token))->game().id();
  const std::string running = NewGameOf(api_, bob_, ann_, {5, 1}, kQuickAndClaimable);
  const std::string unplayed = NewGameOf(api_, ann_, bob_);
  const std::string invite = kOwner + "request_id: 'r' o {open: true name: 'Annika Quist'}";
  const auto invited = api_.Create(invite);
  api_.Join(invited->game().id(), invited->o_invitation(), By(ann_.token));
  EXPECT_EQ(api_.Delete(NewGameOf(api_, ann_, bob_, {5}, fed), "the-first-owners-token").outcome,
            "OK");
  for (int i = 0; i < 70; ++i) NewGameOf(api_, ann_, bob_);
  NewDevice(api_, ann_.token);
  api_.Ask<v1::CreateLinkCodeResponse>(By(ann_.token));
  const auto her_stream = api_.WatchPlayer(ann_.token);
  const auto his_board = api_.WatchWith(running, As(bob_.token));
  ASSERT_TRUE(her_stream->Read() && his_board->Read());
  const ShippedPuzzle puzzle = PuzzleOfLength(1);
  api_.Ask<v1::TryPuzzleResponse>(By(ann_.token) + "puzzle_id: '" + puzzle.id + "' moves: '" +
                                  puzzle.solution + "'");
  ASSERT_EQ(TracesOf(ann_, "Quist"), 2);

  EXPECT_EQ(api_.Ask<v1::DeletePlayerResponse>(By(ann_.token)).outcome, "OK");
  EXPECT_EQ(api_.Ask<v1::DeletePlayerResponse>(By(ann_.token)).outcome, "OK");
  EXPECT_EQ(her_stream->Finish(), kBadToken);
  EXPECT_EQ(his_board->Finish(), "OK");
  EXPECT_EQ(api_.Ask<v1::GetPlayerResponse>(Named(ann_.id)).outcome, "NOT_FOUND/PLAYER_NOT_FOUND");
  EXPECT_TRUE(Eventually([&] { return TracesOf(ann_, "uist") == 0; }));

  EXPECT_EQ(api_.Create(invite)->game().id(), invited->game().id());
  const v1::Game kept = api_.Get(won)->game();
  EXPECT_EQ(kept.x().name(), "X");
  EXPECT_EQ(kept.o().player_id(), bob_.id);
  EXPECT_EQ(kept.record(), "1 4 2 5 3");
  EXPECT_EQ(kept.winner(), v1::MARK_X);
  EXPECT_EQ(api_.Watch(won, 1)->ReadVersions(), Range(1, 6));
  EXPECT_EQ(api_.Get(running)->game().end_reason(), v1::END_REASON_RESIGNATION);
  EXPECT_EQ(api_.Get(unplayed)->game().result(), v1::GAME_RESULT_ABORTED);
  EXPECT_EQ(api_.Get(rematch)->game().result(), v1::GAME_RESULT_ABORTED);
  EXPECT_EQ(api_.List(By(bob_.token) + "page_size: 100")->games_size(), 74);
  EXPECT_THAT(api_.Feed(kOwner)->Read().value().DebugString(), Not(HasSubstr("Quist")));
  EXPECT_EQ(Execute({Binary("tictactoe-server"), "--store=" + store_, "check"}).code, 0);
}

TEST_P(Erasure, NothingIsLeftInTheLobbyTheRatingsOrATournament) {
  const std::string seek =
      api_.Ask<v1::CreateSeekResponse>(By(ann_.token) + "rated: true")->seek().id();
  const auto accepted =
      api_.Ask<v1::AcceptSeekResponse>(By(bob_.token) + "seek_id: '" + seek + "'");
  api_.Resign(accepted->game().id(), bob_.token);
  api_.Ask<v1::CreateSeekResponse>(By(ann_.token) + "room: 'north'");
  api_.Ask<v1::CreateSeekResponse>(By(ann_.token) + "opponent_id: '" + bob_.id + "'");
  api_.Ask<v1::CreateSeekResponse>(By(bob_.token) + "opponent_id: '" + ann_.id + "'");
  const std::string cup =
      "tournament_id: '" +
      api_.Ask<v1::CreateTournamentResponse>(kOwner + "rated: true")->tournament().id() + "'";
  for (const Someone& player : {ann_, bob_})
    api_.Ask<v1::JoinTournamentResponse>(By(player.token) + cup);
  ASSERT_EQ(api_.Ask<v1::StartTournamentResponse>(kOwner + cup).outcome, "OK");
  ASSERT_TRUE(Eventually([&] { return api_.List(By(ann_.token))->games_size() == 2; }));

  EXPECT_EQ(api_.Ask<v1::DeletePlayerResponse>(By(ann_.token)).outcome, "OK");
  EXPECT_TRUE(Eventually([&] { return TracesOf(ann_, "uist") == 0; }));
  EXPECT_EQ(api_.Ask<v1::GetTournamentResponse>(cup)->tournament().standings_size(), 2);
  EXPECT_EQ(Execute({Binary("tictactoe-server"), "--store=" + store_, "check"}).code, 0);
}

TEST_P(Erasure, ACopyOfTheStoreHasEveryPlayerAndDevice) {
  const std::string id = NewGameOf(api_, ann_, bob_, {5});
  const std::string phone = NewDevice(api_, bob_.token);
  server_.Stop(SIGTERM);
  const std::string copy = "sqlite:" + folder_ / "copy.db";
  const Ran copied = Execute({Binary("tictactoe-server"), "--store=" + store_, "copy", copy});
  ASSERT_EQ(copied.code, 0) << copied.output;
  const Server other({"--store=" + copy});
  const Api api(other.address());
  EXPECT_EQ(api.List(By(ann_.token))->games_size(), 1);
  EXPECT_EQ(api.Move(id, phone, 1).outcome, "OK");
}

using SqlitePages = ServerTest;

// Rows that move between pages leave copies there, of which a name or an id is only now and then
// one.
TEST_F(SqlitePages, HoldNothingBetweenTheirPointersAndTheirCells) {
  const Someone ann = NewPlayer(api_, "Ann");
  const Someone bob = NewPlayer(api_, "Bob");
  for (int i = 0; i < 200; ++i) api_.Resign(NewGameOf(api_, ann, bob), ann.token);
  server_.Stop(SIGTERM);
  const std::string file = Contents(file_);
  int leaves = 0;
  for (size_t page = 4096; page < file.size(); page += 4096) {
    const auto byte = [&](size_t place) -> size_t {
      return static_cast<uint8_t>(file[page + place]);
    };
    if (byte(0) != 10 && byte(0) != 13) continue;
    ++leaves;
    const size_t end_of_pointers = 8 + 2 * (256 * byte(3) + byte(4));
    EXPECT_GE(file.find_first_not_of('\0', page + end_of_pointers), page + 256 * byte(5) + byte(6));
  }
  EXPECT_GT(leaves, 40);
  EXPECT_EQ(Execute({"sqlite3", file_, "PRAGMA integrity_check"}).output, "ok\n");
}

using IdlePlayers = ServerTest;

TEST_F(IdlePlayers, OneWithNoGameGoesAndOneWithAGameOrAPuzzleStays) {
  REQUIRE_TOOL("faketime");
  const Someone idle = NewPlayer(api_, "Idle");
  const Someone active = NewPlayer(api_, "Active");
  NewGameOf(api_, active, NewPlayer(api_, "Bob"), {5});
  const Someone solver = NewPlayer(api_, "Solver");
  const ShippedPuzzle puzzle = PuzzleOfLength(1);
  api_.Ask<v1::TryPuzzleResponse>(By(solver.token) + "puzzle_id: '" + puzzle.id + "' moves: '" +
                                  puzzle.solution + "'");
  const std::string code = api_.Ask<v1::CreateLinkCodeResponse>(By(active.token))->code();
  PassAYear(server_);
  const Api api(server_.address());
  EXPECT_TRUE(Eventually(
      [&] { return api.Ask<v1::GetPlayerResponse>(By(idle.token)).outcome == kBadToken; }));
  EXPECT_EQ(api.List(By(active.token))->games_size(), 1);
  EXPECT_TRUE(Eventually([&] {
    return Execute({"sqlite3", file_, "SELECT count(*) FROM players"}).output == "3\n";
  }));
  EXPECT_EQ(api.Ask<v1::GetPlayerResponse>(By(solver.token)).outcome, "OK");
  EXPECT_EQ(
      api.Ask<v1::RedeemLinkCodeResponse>(By("a year too late to link") + "code: '" + code + "'")
          .outcome,
      kBadToken);
}

}  // namespace
}  // namespace tictactoe::testing
