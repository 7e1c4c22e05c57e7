// Clocks that forgive outages, beside clocks that do not.
#include "tests/end_to_end/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {
namespace {

constexpr std::chrono::seconds kOutage(10);

std::string Clock(int seconds, bool forgive) {
  return "time_control {initial {seconds: " + std::to_string(seconds) +
         "} forgive_outages: " + (forgive ? "true}" : "false}");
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
