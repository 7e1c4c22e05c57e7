// What players cost: a token in place of a seat's, many who are connected and idle, and My games.
#include "absl/strings/str_cat.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/club.h"
#include "tests/bench/players.h"
#include "tests/support/postgres.h"
#include "tests/support/server.h"

namespace tictactoe::bench {
namespace {

constexpr int kTables = 64;
constexpr int kGamesOfEach = 20;

void MakeGames(Club& club, int of_each) {
  club.CallMany(club.count * of_each / 2, "GameService/CreateGame", [&club](int number) {
    v1::CreateGameRequest request;
    request.mutable_x()->set_player_token(TokenOfPlayer(number % club.count));
    request.mutable_o()->set_player_token(TokenOfPlayer((number + 1) % club.count));
    return request;
  });
}

void Idle(Generator& generator, double seconds) {
  const Stopwatch watch;
  while (watch.seconds() < seconds) generator.Step(Clock::now() + std::chrono::milliseconds(50));
}

void CompareTokens(const std::string& name, const std::string& store, bool quick) {
  Generator generator;
  const Club club(generator, store, 2 * kTables);
  std::vector<std::string> tokens;
  tokens.reserve(club.count);
  for (int number = 0; number < club.count; ++number) tokens.push_back(TokenOfPlayer(number));
  Players by_seat(generator, club.target, kTables);
  Players by_player(generator, club.target, kTables, /*checked=*/true, /*feed_owner=*/"",
                    /*timed=*/false, tokens);
  Report(name + ".rate_over_a_seats", CompareRates(by_player, by_seat, quick));
}

// `statements` counts those that a store has run, or is empty if it cannot say.
void CompareIdleness(const std::string& name, const std::array<std::string, 2>& stores, bool quick,
                     const std::function<double(int store)>& statements) {
  Generator generator;
  const int count = quick ? 1000 : 10'000;
  std::array<Club, 2> clubs = {Club(generator, stores[0], count),
                               Club(generator, stores[1], count)};
  for (Club& club : clubs) MakeGames(club, /*of_each=*/2);
  const int64_t kib_before = clubs[1].server.process().ResidentKib();
  clubs[1].Connect(count, "PlayerService/WatchPlayer", RequestBy<v1::WatchPlayerRequest>);
  Report(name + ".kib_per_idle_player",
         static_cast<double>(clubs[1].server.process().ResidentKib() - kib_before) / count);
  Idle(generator, 3);
  if (statements) {
    const std::array before = {statements(0), statements(1)};
    const double seconds = quick ? 2 : 20;
    Idle(generator, seconds);
    Report(name + ".statements_per_second.empty", (statements(0) - before[0]) / seconds);
    Report(name + ".statements_per_second.crowded", (statements(1) - before[1]) / seconds);
  }
  std::array players = {Players(generator, clubs[0].target, kTables),
                        Players(generator, clubs[1].target, kTables)};
  // The turns are short and many, so that both meet every part of the heartbeats' cycle.
  std::array<Samples, 2> latencies;
  for (int turn = 0; turn < (quick ? 8 : 300); ++turn)
    latencies[turn % 2].Add(players[turn % 2].Pace(500, 0.2));
  ReportLatency(name + ".move_ms.empty", latencies[0]);
  ReportLatency(name + ".move_ms.crowded", latencies[1]);
}

void CompareSizes(const std::string& name, const std::array<std::string, 2>& stores, bool quick) {
  Generator generator;
  const int count = quick ? 100 : 1000;
  std::array<Club, 2> clubs = {Club(generator, stores[0], count),
                               Club(generator, stores[1], 10 * count)};
  for (Club& club : clubs) MakeGames(club, kGamesOfEach);
  const std::array apis = {testing::Api(clubs[0].server.address()),
                           testing::Api(clubs[1].server.address())};
  std::array<Samples, 2> times;
  for (int turn = 0; turn < 2 * count; ++turn) {
    const Stopwatch watch;
    const auto stream = apis[turn % 2].WatchPlayer(TokenOfPlayer(turn / 2));
    Require(stream->Read().value().games_size() == kGamesOfEach, "each player has their games");
    times[turn % 2].Add(1000 * watch.seconds());
  }
  Report(name + ".my_games_ms.small", times[0].Median());
  Report(name + ".my_games_ms.large", times[1].Median());
}

}  // namespace

void People(bool quick) {
  const testing::Scratch folder;
  const auto file = [&](const char* name) { return "sqlite:" + folder / name; };
  CompareTokens("players.sqlite", file("tokens"), quick);
  CompareIdleness("players.sqlite", {file("empty"), file("crowded")}, quick, nullptr);
  CompareSizes("players.sqlite", {file("small"), file("large")}, quick);

  testing::Postgres postgres({"shared_preload_libraries=pg_stat_statements"});
  postgres.Sql("postgres", "CREATE EXTENSION pg_stat_statements");
  const auto database = [&] { return postgres.Url(postgres.NewDatabase()); };
  const std::array names = {postgres.NewDatabase(), postgres.NewDatabase()};
  // BEGIN, COMMIT and the settings of each transaction are left out.
  const auto statements = [&](int store) {
    return std::stod(
        postgres.Sql("postgres",
                     "SELECT sum(calls) FROM pg_stat_statements JOIN pg_database d ON d.oid = dbid "
                     "WHERE query ~ '(FROM|INTO|UPDATE) ' AND datname = '" +
                         names[store] + "'"));
  };
  CompareTokens("players.postgres", database(), quick);
  CompareIdleness("players.postgres", {postgres.Url(names[0]), postgres.Url(names[1])}, quick,
                  statements);
  CompareSizes("players.postgres", {database(), database()}, quick);
}

}  // namespace tictactoe::bench
