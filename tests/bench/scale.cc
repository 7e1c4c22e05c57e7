// What changes when the store holds ten times the games.
#include <csignal>
#include <map>

#include "absl/strings/str_cat.h"
#include "service/play/secrets.h"
#include "service/sql/address.h"
#include "service/store/batch_writer.h"
#include "service/store/due.h"
#include "service/store/schema.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/players.h"
#include "tests/support/postgres.h"
#include "tests/support/server.h"

namespace tictactoe::bench {
namespace {

bool IsSqlite(const std::string& store) { return store.starts_with("sqlite:"); }

service::Database Open(const std::string& store) {
  return service::StoreAddress::Parse(store).value().OpenToServe(service::StoreSchemas()).value();
}

// A random game, played to its end unless it is waiting.
service::GamePtr StoredGame(int number, const service::Verifier& owner, bool expired) {
  const auto setup = std::make_shared<service::Setup>(service::Setup{
      service::NewGameId(), {{Variant::kUltimate}}, owner, "request-" + std::to_string(number)});
  const int slot = number < 100'000 ? number % 1000 : -1;
  setup->settings.seats[1].open = slot == 0;
  if (slot == 1) setup->settings.labels["rare"] = "yes";
  const absl::Time time = absl::FromUnixMicros(absl::ToUnixMicros(absl::Now())) - absl::Hours(2);
  const auto game = std::make_shared<service::Game>(setup, time);
  game->set_retention(absl::Hours(expired ? 1 : 0));
  for (Random random(number); game->state() == service::GameState::kInProgress;)
    game->Apply({time, service::Event::kMoved, game->position().turn(),
                 RandomMove(game->position(), random)});
  return game;
}

// The median of `task`'s times, in milliseconds.
double Time(const std::function<void()>& task) {
  Samples times;
  for (int i = 0; i < 50; ++i) {
    const Stopwatch watch;
    task();
    times.Add(1000 * watch.seconds());
  }
  return times.Median();
}

void Measure(const std::string& store, std::map<std::string, Samples>& figures) {
  {
    const service::Database database = Open(store);
    figures["poll_ms"].Add(Time([&] {
      for (const auto chore : {service::DueKind::kPlay, service::DueKind::kExpire})
        Require(service::DueQueue(chore, {}).Claim(*database.writers[0], absl::Now(), {}, 64).ok(),
                "polls succeed");
    }));
  }
  const Stopwatch start;
  testing::Server server({"--store=" + store});
  figures["start_ms"].Add(1000 * start.seconds());
  const testing::Api api(server.address());
  for (const auto& [name, filter] : {std::pair("list_ms", ""),
                                     {"list_rare_label_ms", "labels {key: 'rare' value: 'yes'}"},
                                     {"list_rare_state_ms", "states: GAME_STATE_WAITING"}}) {
    const std::string request = "owner_token: '" + kFillOwner + "' " + filter;
    figures[name].Add(
        Time([&] { Require(api.List(request)->games_size() == 50, "pages are full"); }));
  }
  Generator generator;
  Players players(generator, generator.Connect(server.address()), 64);
  figures["move_ms"].Add(players.Pace(200, 0.5).Median());
  figures["moves_per_second"].Add(players.Flood(2));
  figures["resident_mib"].Add(static_cast<double>(server.process().ResidentKib()) / 1024);
  server.Stop(SIGTERM);
}

void Compare(const std::string& name, const std::array<std::string, 2>& stores, bool quick,
             const std::function<void()>& settle) {
  Fill(stores[0], 100'000);
  Fill(stores[1], quick ? 200'000 : 1'000'000);
  settle();
  std::array<std::map<std::string, Samples>, 2> figures;
  for (int round = 0; round < (quick ? 2 : 10); ++round)
    Measure(stores[round % 2], figures[round % 2]);
  for (const auto& [figure, small] : figures[0]) {
    const std::string prefix = absl::StrCat(name, ".", figure);
    Report(prefix + ".small", small.Median());
    Report(prefix + ".large", figures[1][figure].Median());
  }
}

}  // namespace

void Fill(const std::string& store, int count, bool expired) {
  const service::Database database = Open(store);
  const service::Verifier owner = service::Owner(kFillOwner).key();
  for (int number = 0; number < count;) {
    std::vector<service::Change> changes(std::min(IsSqlite(store) ? 20'000 : 250, count - number));
    for (service::Change& change : changes) change.after = StoredGame(number++, owner, expired);
    std::ranges::sort(changes, {}, &service::Change::id);
    std::vector<const service::Change*> batch;
    batch.reserve(changes.size());
    for (const service::Change& change : changes) batch.push_back(&change);
    Require(service::BatchWriter(*database.writers[0]).Commit(batch).ok(),
            "the store takes its games");
  }
}

void Scale(bool quick) {
  const testing::Scratch folder;
  Compare("sqlite", {"sqlite:" + folder / "small.db", "sqlite:" + folder / "large.db"}, quick,
          sync);
}

void ScaleOnPostgres(bool quick) {
  testing::Postgres postgres;
  const std::array names = {postgres.NewDatabase(), postgres.NewDatabase()};
  Compare("postgres", {postgres.Url(names[0]), postgres.Url(names[1])}, quick, [&] {
    for (const std::string& name : names) postgres.Sql(name, "VACUUM ANALYZE");
    postgres.Sql(names[1], "CHECKPOINT");
    Report("postgres.large_mib",
           std::stod(postgres.Sql(names[1], "SELECT pg_database_size(current_database()) >> 20")));
  });
}

}  // namespace tictactoe::bench
