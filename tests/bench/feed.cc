// One owner's feed, on SQLite and on PostgreSQL.
#include "tests/bench/benchmarks.h"
#include "tests/bench/players.h"
#include "tests/support/postgres.h"
#include "tests/support/server.h"

namespace tictactoe::bench {
namespace {

constexpr int kFeedGames = 64;
const std::string kFeedOwner = "the-owner-of-the-feed";

// Gives the seconds that it takes.
double ReadFirstEntries(Generator& generator, int target, const std::string& cursor,
                        int64_t count) {
  v1::WatchFeedRequest request;
  request.set_owner_token(kFeedOwner);
  request.set_cursor(cursor);
  int64_t read = 0;
  bool ended = false;
  const Stopwatch watch;
  const Generator::Cancel cancel =
      generator.Call(target, "GameService/WatchFeed", request,
                     {[&](std::string_view) { ++read; }, [&](int) { ended = true; }});
  generator.RunUntil([&] { return read >= count; });
  const double seconds = watch.seconds();
  cancel();
  generator.RunUntil([&] { return ended; });
  return seconds;
}

// From the call to its first entry, for a reader who has missed one move in each game.
double ResumeMilliseconds(Generator& generator, int target, const testing::Server& server,
                          Players& players) {
  const std::string from_now = "from_now: true owner_token: '" + kFeedOwner + "'";
  const std::string cursor = testing::Api(server.address()).Feed(from_now)->Read().value().cursor();
  players.MoveAll();
  players.Settle();
  Samples times;
  for (int i = 0; i < 101; ++i) times.Add(ReadFirstEntries(generator, target, cursor, 1));
  return 1000 * times.Median();
}

// Readers who ask for the whole feed, and take none of it.
double KibForAStalledReader(Generator& generator, testing::Server& server) {
  constexpr int kReaders = 100;
  v1::WatchFeedRequest request;
  request.set_owner_token(kFeedOwner);
  const int64_t before = server.process().ResidentKib();
  const int target = generator.Connect(server.address(), 4, /*reads=*/false);
  for (int i = 0; i < kReaders; ++i) generator.Call(target, "GameService/WatchFeed", request, {});
  const Stopwatch watch;
  while (watch.seconds() < 3) generator.Step(Clock::now() + std::chrono::milliseconds(100));
  Require(server.Metric("watchers") == kReaders, "every stalled reader is still there");
  const int64_t grown = server.process().ResidentKib() - before;
  generator.Disconnect(target);
  return static_cast<double>(grown) / kReaders;
}

void MeasureFeed(const std::string& name, const std::string& store, bool quick) {
  testing::Server server({"--store=" + store});
  Generator generator;
  const int target = generator.Connect(server.address());
  Players plain(generator, target, kFeedGames);
  Players fed(generator, target, kFeedGames, /*checked=*/true, kFeedOwner);
  std::map<std::string, Samples> figures;
  plain.Flood(0.5);

  fed.Flood(quick ? 0.3 : 1);
  const int64_t few = fed.moves();
  const double resume_among_few = ResumeMilliseconds(generator, target, server, fed);
  while (fed.moves() < 10 * few) {
    const double without = plain.Flood(1);
    const double with = fed.Flood(1);
    const int64_t entries = std::min<int64_t>(fed.moves(), 50'000);
    const double reading =
        static_cast<double>(entries) / ReadFirstEntries(generator, target, "", entries);
    figures["moves_per_second"].Add(with);
    figures["rate_vs_no_feed"].Add(with / without);
    figures["entries_read_per_second"].Add(reading);
    figures["reading_vs_playing"].Add(reading / with);
  }
  figures["resume_ms"].Add(resume_among_few);
  figures["resume_ms_with_ten_times_the_entries"].Add(
      ResumeMilliseconds(generator, target, server, fed));
  figures["kib_per_stalled_reader"].Add(KibForAStalledReader(generator, server));
  const std::string prefix = "feed." + name + ".";
  for (const auto& [figure, samples] : figures) Report(prefix + figure, samples.Median());
}

}  // namespace

void Feed(bool quick) {
  const testing::Scratch folder;
  MeasureFeed("sqlite", "sqlite:" + folder / "games.db", quick);
  testing::Postgres postgres;
  MeasureFeed("postgres", postgres.Url("postgres"), quick);
}

}  // namespace tictactoe::bench
