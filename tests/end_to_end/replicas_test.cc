// Several servers on one PostgreSQL.
#include "tests/support/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {
namespace {

// Each move is made on the replica that did not make the last, and watched on both.
void ExpectOneGameAcross(const Server& first, const Server& second,
                         const std::string& request_id = "r") {
  const std::array apis = {Api(first.address()), Api(second.address())};
  const auto created = apis[0].Create(kOwner + "request_id: '" + request_id + "'");
  v1::Game game = apis[1].Create(kOwner + "request_id: '" + request_id + "'")->game();
  ASSERT_EQ(game.id(), created->game().id());
  const std::array streams = {apis[0].Watch(game.id(), 1), apis[1].Watch(game.id(), 1)};
  for (int version = 1; version <= 8; ++version) {
    for (const auto& stream : streams) ASSERT_EQ(stream->Read().value().game().version(), version);
    game = apis[version % 2].MoveOn(created.response, game)->game();
  }
  for (const auto& stream : streams) EXPECT_EQ(stream->Finish(), "OK");
}

class Replicas : public ::testing::Test {
 protected:
  Postgres& postgres_ = Postgres::Shared();
  const std::string database_ = postgres_.NewDatabase();
  const std::string store_ = "--store=" + postgres_.Url(database_);
};

TEST_F(Replicas, HintsAloneCarryMovesToWatchers) {
  const Server first({store_, "--poll_interval=1h"});
  const Server second({store_, "--poll_interval=1h"});
  // Each has begun to listen once its reader, first writer and listener have all committed.
  ASSERT_TRUE(Eventually([&] {
    return postgres_.Sql(
               database_,
               "SELECT count(*) >= 6 FROM pg_stat_activity WHERE datname = current_database() "
               "AND application_name = 'tictactoe' AND state = 'idle' AND query = 'COMMIT'") ==
           "t\n";
  }));
  ExpectOneGameAcross(first, second);
}

TEST_F(Replicas, ThePollCarriesThemThroughPgBouncer) {
  const std::string pgbouncer = "/usr/sbin/pgbouncer";
  REQUIRE_TOOL(pgbouncer);
  const int port = FreePort();
  const Scratch& folder = postgres_.folder();
  const std::string users = folder.Write("users", R"("tester" "s3cret-pw")");
  Process pooler(Postgres::Unprivileged(
      {pgbouncer,
       folder.Write(
           "pgbouncer.ini",
           "[databases]\n* = host=127.0.0.1 port=" + std::to_string(postgres_.port()) +
               "\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = " + std::to_string(port) +
               "\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = " + users +
               "\npool_mode = transaction\ndefault_pool_size = 2\n")}));
  ASSERT_TRUE(pooler.ReadUntil("process up")) << pooler.output();
  const Words flags = {"--store=" + postgres_.Url(database_, port), "--poll_interval=20ms"};
  std::array servers = {Server(flags), Server(flags)};
  const std::string warning = "notifications do not pass";
  for (Server& server : servers) {
    EXPECT_TRUE(Eventually([&] { return CountOf(server.process().output(), warning) > 0; }));
  }
  for (int game = 0; game < 3; ++game) {
    ExpectOneGameAcross(servers[0], servers[1], std::to_string(game));
  }
  EXPECT_EQ(CountOf(servers[0].process().output(), warning), 1);
  EXPECT_LE(CountOf(pooler.output(), "WARNING"), 2) << pooler.output();
}

TEST_F(Replicas, ManyCanStartAtOnceOnAnEmptyDatabase) {
  const auto outcomes = Race(5, [&](int /*replica*/) {
    const Server server({store_});
    return Api(server.address()).Create().outcome;
  });
  EXPECT_THAT(outcomes, ::testing::Each("OK"));
  EXPECT_EQ(postgres_.Sql(database_, "SELECT version FROM tictactoe_schema"), "2\n");
  postgres_.Sql(database_, "UPDATE tictactoe_schema SET version = 3");
  ExpectNoStart({store_}, "a newer server wrote it");
}

TEST_F(Replicas, OfMovesRacingOnTwoExactlyOneWins) {
  const std::array servers = {Server({store_}), Server({store_})};
  const std::array apis = {Api(servers[0].address()), Api(servers[1].address())};
  for (int round = 0; round < 10; ++round) {
    const auto created = apis[0].Create();
    const auto outcomes = Race(8, [&](int i) {
      return apis[i % 2].Move(created->game().id(), created->x_token(), i + 1, 1).outcome;
    });
    EXPECT_EQ(std::ranges::count(outcomes, "OK"), 1);
    EXPECT_EQ(std::ranges::count(outcomes, "ABORTED/STALE_MOVE_NUMBER"), 7);
  }
}

TEST_F(Replicas, ASurvivorRunsTheClockOfOneThatDied) {
  const Server survivor({store_, "--poll_interval=50ms"});
  const std::string id =
      Api(Server({store_}).address()).Create("time_control {per_move {seconds: 1}}")->game().id();
  EXPECT_TRUE(Api(survivor.address()).Watch(id, 2)->Read().value().event().has_timed_out());
}

TEST_F(Replicas, LibpqsEnvironmentWorksAndNoPasswordIsLogged) {
  const std::string place = "127.0.0.1:" + std::to_string(postgres_.port()) + "/" + database_;
  const Server server({"--store=postgresql://" + place},
                      {"PGUSER=tester", std::string("PGPASSWORD=") + Postgres::kPassword});
  EXPECT_EQ(Api(server.address()).Create().outcome, "OK");
  ExpectNoStart({store_ + "?sslmode=require"}, "does not support SSL");
  for (const char* password : {"hunter2", "hunter2%zz", "x@hunter2", "hunter2/x"}) {
    const Ran ran = Execute({Binary("tictactoe-server"), "--listen=127.0.0.1:0",
                             std::string("--store=postgres://tester:") + password + "@" + place});
    EXPECT_THAT(ran.output, HasSubstr("cannot open PostgreSQL"));
    EXPECT_THAT(ran.output, Not(HasSubstr("hunter2")));
  }
}

TEST_F(Replicas, AStatementThatWaitsOnALockIsGivenUp) {
  const Server server({store_});
  const Api api(server.address());
  const auto created = api.Create();
  Process holder({Postgres::Tool("psql"), "-X", postgres_.Url(database_)});
  holder.Send("BEGIN; UPDATE games SET version = version;\n");
  ASSERT_TRUE(holder.ReadUntil("UPDATE 1"));
  const auto move =
      Text<v1::MakeMoveRequest>("game_id: '" + created->game().id() + "' seat_token: '" +
                                created->x_token() + "' move {cell: 5}");
  v1::MakeMoveResponse moved;
  EXPECT_EQ(api.Call(move, moved, std::chrono::seconds(3)).outcome,
            "UNAVAILABLE/STORE_UNAVAILABLE");
}

TEST(Outage, IsReportedAndHealsByItself) {
  Postgres postgres;
  Server server({"--store=" + postgres.Url("postgres"), "--poll_interval=20ms"});
  const Api api(server.address());
  const auto created = api.Create();
  const v1::Game game = PlayOn(api, created.response, 1);
  const auto stream = api.Watch(game.id());
  ASSERT_TRUE(stream->Read());

  postgres.Crash();
  EXPECT_EQ(api.MoveOn(created.response, game).outcome, "UNAVAILABLE/STORE_UNAVAILABLE");
  EXPECT_EQ(stream->Finish(), "UNAVAILABLE/STORE_UNAVAILABLE");
  EXPECT_TRUE(Eventually([&] { return server.Http("/readyz").starts_with("503"); }));
  EXPECT_THAT(server.Http("/livez"), StartsWith("200"));

  postgres.Start();
  EXPECT_TRUE(
      Eventually([&] { return api.MoveOn(created.response, game)->game().version() == 3; }));
  EXPECT_TRUE(Eventually([&] { return server.Http("/readyz").starts_with("200"); }));
  EXPECT_THAT(server.process().output(), HasSubstr("the store failed"));
  EXPECT_THAT(server.process().output(), Not(HasSubstr(Postgres::kPassword)));
}

}  // namespace
}  // namespace tictactoe::testing
