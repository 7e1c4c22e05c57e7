// Clocks that forgive outages, as they do by default, beside clocks that do not.
#include "tests/support/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {
namespace {

constexpr std::chrono::seconds kOutage(10);

std::string Clock(int seconds, bool forgive) {
  return "time_control {initial {seconds: " + std::to_string(seconds) +
         (forgive ? "}}" : "} forgive_outages: false}");
}

double SecondsOf(const auto& time) {
  return static_cast<double>(time.seconds()) + time.nanos() / 1e9;
}

void ExpectForgiven(const Server& server, const std::function<void()>& stop,
                    const std::function<void()>& start) {
  const auto forgiven = Api(server.address()).Create(Clock(8, true));
  const auto unhurried = Api(server.address()).Create(Clock(3600, true));
  const auto ordinary = Api(server.address()).Create(Clock(8, false));
  stop();
  std::this_thread::sleep_for(kOutage);
  start();
  ASSERT_TRUE(Eventually([&] { return server.Http("/readyz").starts_with("200"); }));

  // Nobody calls about these games, and one is nowhere near its deadline.
  const Api api(server.address());
  for (const v1::Game& game : {forgiven->game(), unhurried->game()}) {
    const v1::WatchGameResponse told = api.Watch(game.id(), 2)->Read().value();
    const double added = SecondsOf(told.event().time_added().amount());
    EXPECT_GE(added, kOutage.count());
    EXPECT_NEAR(SecondsOf(told.game().turn_deadline()), SecondsOf(game.turn_deadline()) + added,
                1e-3);
  }
  const v1::Game moved = api.MoveOn(unhurried.response, unhurried->game())->game();
  const double spent = SecondsOf(moved.update_time()) - SecondsOf(moved.create_time());
  EXPECT_GE(SecondsOf(moved.x().time_left()), 3600 - (spent - kOutage.count()));

  const v1::WatchGameResponse lost = api.Watch(ordinary->game().id(), 2)->Read().value();
  EXPECT_TRUE(lost.event().has_timed_out());
  EXPECT_EQ(SecondsOf(lost.event().time()), SecondsOf(ordinary->game().turn_deadline()));
}

TEST(Outage, OfTheDatabaseIsForgiven) {
  Postgres postgres;
  const Server server({"--store=" + postgres.Url("postgres")});
  ExpectForgiven(
      server, [&] { postgres.Crash(); }, [&] { postgres.Start(); });
}

TEST(Outage, OfTheOnlyServerIsForgiven) {
  const Scratch folder;
  Server server({"--store=sqlite:" + folder / "games.db"});
  ExpectForgiven(
      server, [&] { server.Stop(SIGKILL); }, [&] { server.Start(); });
}

TEST(Outage, OfMovesAloneIsForgivenThoughTheServerCanCheckIn) {
  Postgres& postgres = Postgres::Shared();
  const std::string database = postgres.NewDatabase();
  const Server server({"--store=" + postgres.Url(database)});
  const Api api(server.address());
  const auto created = api.Create(Clock(4, true));
  const auto shorter = api.Create(Clock(5, false));
  postgres.Sql(database,
               "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS "
               "'BEGIN RAISE disk_full; END';"
               "CREATE TRIGGER refuse BEFORE UPDATE OF data ON games EXECUTE FUNCTION refuse()");
  const auto has_passed = [](const v1::Game& game) {
    return static_cast<double>(std::time(nullptr)) > SecondsOf(game.turn_deadline());
  };
  EXPECT_TRUE(Eventually([&] {
    EXPECT_EQ(api.MoveOn(created.response, created->game()).outcome,
              "UNAVAILABLE/STORE_UNAVAILABLE");
    return has_passed(shorter->game());
  }));
  postgres.Sql(database, "DROP TRIGGER refuse ON games");
  EXPECT_TRUE(
      Eventually([&] { return api.MoveOn(created.response, created->game()).outcome == "OK"; }));
  EXPECT_TRUE(api.Watch(shorter->game().id(), 2)->Read().value().event().has_timed_out());
}

TEST(Outage, IsNeitherAnIdleStoreNorTheDeathOfOneReplica) {
  const Words flags = {"--store=" + Postgres::Shared().Url(Postgres::Shared().NewDatabase()),
                       "--poll_interval=100ms"};
  Server doomed(flags);
  const Server survivor(flags);
  const v1::Game game = Api(doomed.address()).Create(Clock(5, true))->game();
  doomed.Stop(SIGKILL);
  const v1::Event event = Api(survivor.address()).Watch(game.id(), 2)->Read().value().event();
  EXPECT_TRUE(event.has_timed_out());
  EXPECT_EQ(SecondsOf(event.time()), SecondsOf(game.turn_deadline()));
}

}  // namespace
}  // namespace tictactoe::testing
