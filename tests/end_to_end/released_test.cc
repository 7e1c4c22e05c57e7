// What the last release stored and offered, against this build.
#include <filesystem>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/text_format.h"
#include "google/protobuf/util/json_util.h"
#include "tests/support/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {
namespace {

// With a stated retention, each stored game keeps the time to expire that it was stored with.
constexpr const char* kCentury = "--retention=876000h";

Words FixtureLines(const std::string& name) {
  Words lines = absl::StrSplit(Contents(Source("tests/fixtures/" + name)), '\n', absl::SkipEmpty());
  EXPECT_FALSE(lines.empty()) << name;
  return lines;
}

// As text, which sorts the labels, and without what such games have gained: `forgive_outages` is
// now shown even when it is off, and a game of format 1 has a result.
std::string AsReleased(const google::protobuf::Message& message, int format = 1) {
  std::string text;
  google::protobuf::TextFormat::PrintToString(message, &text);
  Words lines = absl::StrSplit(text, '\n');
  std::erase_if(lines, [&](const std::string& line) {
    return line.ends_with(" forgive_outages: false") ||
           (format == 1 && line.starts_with("  result: "));
  });
  return absl::StrJoin(lines, "\n");
}

// Every game reads as it did when the fixture was made, and its secrets still work.
void ExpectFormatOne(const std::string& store) {
  const Server server({"--store=" + store});
  const Api api(server.address());
  const auto expected =
      Text<v1::ListGamesResponse>(Contents(Source("tests/fixtures/format-1.txt")));
  ASSERT_EQ(expected.games_size(), 7);
  EXPECT_EQ(AsReleased(api.List(kOwner).response), AsReleased(expected));
  EXPECT_EQ(api.List(kOwner + "labels {key: 'round' value: '1'}")->games_size(), 1);
  const auto created = api.Create(kOwner + "request_id: 'joined' o {open: true}");
  EXPECT_EQ(api.Move(created->game().id(), "the-guests-own-token", 1).outcome, "OK");
  EXPECT_EQ(api.Move(created->game().id(), created->x_token(), 2)->game().record(), "5 1 2");
}

TEST(Fixture, SqliteFormatOneOpensWhole) {
  const Scratch folder;
  ExpectFormatOne("sqlite:" +
                  folder.Write("old.db", Contents(Source("tests/fixtures/format-1.db"))));
}

TEST(Fixture, PostgresFormatOneOpensWhole) {
  Postgres& postgres = Postgres::Shared();
  const std::string database = postgres.NewDatabase();
  postgres.Sql(database, Contents(Source("tests/fixtures/format-1.sql")));
  ExpectFormatOne(postgres.Url(database));
}

TEST(Migration, SqliteMovesToPostgresWithEveryGameAndToken) {
  const Scratch folder;
  const std::string file = folder.Write("old.db", Contents(Source("tests/fixtures/format-1.db")));
  const std::string url = Postgres::Shared().Url(Postgres::Shared().NewDatabase());
  const Words copy = {Binary("tictactoe-server"), "--store=sqlite:" + file, "copy", url};
  EXPECT_THAT(Execute(copy).output, HasSubstr("games=\"7\""));
  EXPECT_THAT(Execute(copy).output, HasSubstr("games=\"0\""));
  ExpectFormatOne(url);
}

// A clock that ran when the fixture was made may have run out since, so this reads each game as it
// was at the fixture's version.
void ExpectMoreOfFormatOne(const std::string& store) {
  const Server server({"--store=" + store, kCentury});
  const Api api(server.address());
  for (const std::string& line : FixtureLines("format-1-more.txt")) {
    const auto expected = Text<v1::GetGameResponse>(line);
    const auto watch = api.Watch(expected.game().id(), 1);
    v1::GetGameResponse replayed;
    while (replayed.events_size() < expected.events_size()) {
      const v1::WatchGameResponse message = watch->Read().value();
      *replayed.mutable_game() = message.game();
      *replayed.add_events() = message.event();
    }
    EXPECT_EQ(AsReleased(replayed), AsReleased(expected));
  }
}

TEST(Fixture, SqliteKeepsRunningClocksDrawsAndExpiry) {
  const Scratch folder;
  ExpectMoreOfFormatOne(
      "sqlite:" + folder.Write("old.db", Contents(Source("tests/fixtures/format-1-more.db"))));
}

TEST(Fixture, PostgresKeepsRunningClocksDrawsAndExpiry) {
  Postgres& postgres = Postgres::Shared();
  const std::string database = postgres.NewDatabase();
  postgres.Sql(database, Contents(Source("tests/fixtures/format-1-more.sql")));
  ExpectMoreOfFormatOne(postgres.Url(database));
}

// Its games have every kind of event that format 1 lacks, and all are in one feed.
void ExpectFormatTwo(const std::string& store) {
  const Server server({"--store=" + store, "--feed_retention=0"});
  const Api api(server.address());
  int versions = 0;
  for (const std::string& line : FixtureLines("format-2.txt")) {
    const auto expected = Text<v1::GetGameResponse>(line);
    v1::GetGameResponse got = api.Get(expected.game().id()).response;
    got.clear_server_time();
    EXPECT_EQ(AsReleased(got, 2), AsReleased(expected, 2));
    versions += expected.events_size();
  }
  const auto feed = api.Feed(kOwner);
  int removals = 0;
  for (int entry = 0; entry < versions + 2; ++entry) {  // One more game was made and deleted.
    removals += feed->Read().value().removed_game_id().empty() ? 0 : 1;
  }
  EXPECT_EQ(removals, 1);
  const auto offered = api.Create(kOwner + kAllowAll + "feed: true request_id: 'offered'");
  const std::string accept = As(offered->x_token()) + "offer_version: 3 accept: true";
  EXPECT_EQ(api.Do("AnswerOffer", offered->game().id(), accept).outcome, "OK");
  EXPECT_TRUE(feed->Read().value().event().has_draw_agreed());
}

TEST(Fixture, SqliteFormatTwoOpensWhole) {
  const Scratch folder;
  ExpectFormatTwo("sqlite:" +
                  folder.Write("old.db", Contents(Source("tests/fixtures/format-2.db"))));
}

TEST(Fixture, PostgresFormatTwoOpensWhole) {
  Postgres& postgres = Postgres::Shared();
  const std::string database = postgres.NewDatabase();
  postgres.Sql(database, Contents(Source("tests/fixtures/format-2.sql")));
  ExpectFormatTwo(postgres.Url(database));
}

// One game has forgiveness by default and a request id, and one got time back while it waited.
void ExpectFormatThree(const std::string& store) {
  const Server server({"--store=" + store});
  const Api api(server.address());
  for (const std::string& line : FixtureLines("format-3.jsonl")) {
    v1::GetGameResponse expected;
    ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(line, &expected).ok());
    v1::GetGameResponse got = api.Get(expected.game().id()).response;
    got.clear_server_time();
    EXPECT_EQ(got.DebugString(), expected.DebugString());
  }
  const auto repeated =
      api.Create(kOwner + "request_id: 'timed' time_control {initial {seconds: 600}}");
  EXPECT_EQ(repeated->game().record(), "5");
}

TEST(Fixture, SqliteFormatThreeOpensWhole) {
  const Scratch folder;
  ExpectFormatThree("sqlite:" +
                    folder.Write("old.db", Contents(Source("tests/fixtures/format-3.db"))));
}

TEST(Fixture, PostgresFormatThreeOpensWhole) {
  Postgres& postgres = Postgres::Shared();
  const std::string database = postgres.NewDatabase();
  postgres.Sql(database, Contents(Source("tests/fixtures/format-3.sql")));
  ExpectFormatThree(postgres.Url(database));
}

// These games were made in 2024 under the default of that release, which was to expire in 30 days.
// `pass_a_day` ends the grace in which a server that has been away for long removes nothing.
void ExpectPlayedGamesToBeKept(const std::string& store,
                               const std::function<void(Server&)>& pass_a_day) {
  Server server({"--store=" + store, "--feed_retention=0"});
  pass_a_day(server);
  const Api api(server.address());
  std::vector<v1::GetGameResponse> stored;
  for (const std::string& line : FixtureLines("format-2-more.jsonl")) {
    ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(line, &stored.emplace_back()).ok());
  }
  for (const char* name : {"unplayed", "waiting"}) {
    const std::string request = kOwner + "labels {key: 'name' value: '" + name + "'}";
    EXPECT_TRUE(Eventually([&] { return api.List(request)->games().empty(); })) << name;
  }
  int played = 0;
  for (v1::GetGameResponse& expected : stored) {
    if (std::ranges::none_of(expected.events(), &v1::Event::has_moved)) continue;
    v1::GetGameResponse got = api.Get(expected.game().id()).response;
    for (v1::GetGameResponse* response : {&got, &expected}) response->clear_server_time();
    expected.mutable_game()->clear_expire_time();
    EXPECT_EQ(AsReleased(got, 2), AsReleased(expected, 2));
    ++played;
  }
  EXPECT_EQ(played, 5);

  // The old default of a timed game was not to forgive, and its repeat still matches.
  const auto repeated = api.Create(kOwner +
                                   "request_id: 'timed' labels {key: 'name' value: 'timed'} "
                                   "time_control {initial {seconds: 600}}");
  EXPECT_EQ(repeated->game().id(), stored[0].game().id()) << repeated.message;
  const auto feed = api.Feed(kOwner);
  EXPECT_TRUE(Eventually([&] { return feed->Read().value().game().x().name() == "Deleted Dora"; }));
}

TEST(Fixture, SqliteKeepsChainsTombstonesAndPlayedGamesThatWereToExpire) {
  REQUIRE_TOOL("faketime");
  const Scratch folder;
  ExpectPlayedGamesToBeKept(
      "sqlite:" + folder.Write("old.db", Contents(Source("tests/fixtures/format-2-more.db"))),
      PassAYear);
}

TEST(Fixture, PostgresKeepsChainsTombstonesAndPlayedGamesThatWereToExpire) {
  Postgres& postgres = Postgres::Shared();
  const std::string database = postgres.NewDatabase();
  postgres.Sql(database, Contents(Source("tests/fixtures/format-2-more.sql")));
  ExpectPlayedGamesToBeKept(postgres.Url(database), [&](Server& server) {
    server.Stop(SIGTERM);
    postgres.Sql(database, "DELETE FROM outages; UPDATE games SET due_at = 1 WHERE chore = 1");
    server.Start();
  });
}

TEST(Fixture, EveryPlayedGameOfEachReleaseIsThereAYearLater) {
  REQUIRE_TOOL("faketime");
  for (const auto& entry : std::filesystem::directory_iterator(Source("tests/fixtures"))) {
    if (entry.path().extension() != ".db") continue;
    const Scratch folder;
    const std::string file = folder.Write("old.db", Contents(entry.path()));
    const Words ids =
        absl::StrSplit(Execute({"sqlite3", file, "SELECT lower(hex(id)) FROM games"}).output, '\n',
                       absl::SkipEmpty());
    Server server({"--store=sqlite:" + file});
    const Api before(server.address());
    Words played;
    for (std::string id : ids) {
      for (const int place : {8, 13, 18, 23}) id.insert(place, "-");
      if (std::ranges::any_of(before.Get(id)->events(), &v1::Event::has_moved))
        played.push_back(id);
    }
    EXPECT_FALSE(played.empty()) << entry.path();
    const std::string unplayed = before.Create()->game().id();
    PassAYear(server);
    const Api after(server.address());
    ASSERT_TRUE(Eventually([&] { return after.Get(unplayed).outcome != "OK"; }));
    for (const std::string& id : played) EXPECT_EQ(after.Get(id).outcome, "OK") << entry.path();
  }
}

TEST(SavedSeats, OfFormatTwoStillPlay) {
  const Scratch folder;
  std::filesystem::create_directory(folder / "tictactoe");
  std::filesystem::copy(Source("tests/fixtures/format-2-secrets"), folder / "tictactoe/secrets");
  const Server server(
      {"--store=sqlite:" +
       folder.Write("old.db", Contents(Source("tests/fixtures/format-2-more.db")))});
  const auto resume = [&](const std::string& id, const std::string& input) {
    Execute({Binary("tictactoe"), "resume", id, "--server=" + server.address()}, input,
            {"XDG_STATE_HOME=" + folder.path()});
    return Api(server.address()).Get(id)->game();
  };
  EXPECT_EQ(resume("0e3b6045-3d89-4f69-8403-b946c9463460", "1\n2\nquit\n").record(), "5 1 2");
  EXPECT_EQ(resume("5e9a0ebe-f2f5-43b6-a2c6-0cc6d04f143e", "resign\n").winner(), v1::MARK_X);
}

// A server on the released games, and a terminal client with the released secrets.
class Released : public ::testing::Test {
 protected:
  Released() {
    std::filesystem::create_directory(folder_ / "tictactoe");
    std::filesystem::copy(Source("tests/fixtures/format-1-secrets"), folder_ / "tictactoe/secrets");
  }

  Ran Cli(const std::string& arguments, const std::string& input) const {
    const std::string command = Binary("tictactoe") + " " + arguments;
    return Execute({"sh", "-c", command}, input,
                   {"XDG_STATE_HOME=" + folder_.path(), "TICTACTOE_SERVER=" + server_.address()});
  }

  const Scratch folder_;
  const Server server_{
      {kCentury, "--store=sqlite:" +
                     folder_.Write("old.db", Contents(Source("tests/fixtures/format-1-more.db")))}};
  const Api api_{server_.address()};
};

TEST_F(Released, SavedSeatsStillPlay) {
  const std::string shared_keyboard = "10ea6cc9-337e-44e0-b29e-607fee1a7013";
  const std::string joined = "a607ee1b-770b-45e4-a39d-00eb96b4d60e";
  const std::string never_answered = "80675f2f-259c-4634-8875-7682d881cf83";
  EXPECT_EQ(Cli("resume " + shared_keyboard, "1\n2\nquit\n").code, 0);
  EXPECT_EQ(api_.Get(shared_keyboard)->game().record(), "5 1 2");
  EXPECT_EQ(Cli("resume " + never_answered, "5\nquit\n").code, 0);
  EXPECT_THAT(api_.Get(never_answered)->game().record(), StartsWith("5"));
  EXPECT_EQ(Cli("resume " + joined, "resign\n").code, 0);
  EXPECT_EQ(api_.Get(joined)->game().winner(), v1::MARK_X);
  EXPECT_EQ(CountOf(Cli("list --json", "").output, "\n"), 3);

  const std::string hosted = "f1ad9af3-970e-4708-b37f-7920a543c905";
  Process host({Binary("tictactoe"), "resume", hosted, "--json", "--server=" + server_.address()},
               {"XDG_STATE_HOME=" + folder_.path()});
  const std::string code = host.ReadUntil("{\"joinCode\":\"" + hosted + ".").value();
  EXPECT_EQ(api_.Join(hosted, code.substr(0, code.find('"'))).outcome, "OK");
}

TEST_F(Released, EachCommandsJsonKeepsItsFieldsAndTheirTypes) {
  REQUIRE_TOOL("jq");
  const std::string fields =
      R"(jq -r 'path(..) as $p | ($p | map(strings) | join(".")) + "=" + (getpath($p) | type)')";
  for (const std::string& line : FixtureLines("released/json.txt")) {
    const Words parts = absl::StrSplit(line, ": ");
    const Ran ran = Cli(parts[0] + " --json 2>/dev/null | " + fields, "quit\n");
    const Words found = absl::StrSplit(ran.output, '\n');
    for (const std::string& field : Words(absl::StrSplit(parts[1], ' '))) {
      EXPECT_THAT(found, ::testing::Contains(field)) << parts[0];
    }
  }
}

TEST_F(Released, EveryMetricKeepsItsNameTypeAndLabels) {
  const std::string metrics = server_.Http("/metrics");
  for (const std::string& line : FixtureLines("released/metrics.txt")) {
    EXPECT_TRUE(metrics.find("\n" + line + (line[0] == '#' ? "\n" : " ")) != std::string::npos)
        << line;
  }
}

TEST(ReleasedFlags, EachKeepsItsNameAndDefault) {
  for (const std::string program : {"tictactoe", "tictactoe-engine", "tictactoe-server"}) {
    const std::string help = Execute({Binary(program), "--help"}).output;
    for (const std::string& flag : FixtureLines("released/" + program + ".flags")) {
      EXPECT_THAT(help, HasSubstr("\n  " + flag + "\n")) << program;
    }
  }
}

}  // namespace
}  // namespace tictactoe::testing
