// Memory under too much load, and under load for a long time.
#include <sys/resource.h>

#include <csignal>
#include <map>

#include "tests/bench/benchmarks.h"
#include "tests/bench/players.h"
#include "tests/support/server.h"

namespace tictactoe::bench {
namespace {

constexpr int kResourceExhausted = 8;

// Sends ten times `limit` calls at once to a server with that limit and little memory. All must be
// served or refused, and afterwards it must serve calls of every kind.
void Exceed(
    const std::string& flag, int limit, const char* method,
    const std::function<std::unique_ptr<google::protobuf::Message>(const std::string& id)>& make) {
  const testing::Scratch folder;
  testing::Server server({"--store=sqlite:" + folder / "games.db", "--memory_quota_mib=256",
                          "--max_calls_per_connection=4500", "--heartbeat_interval=1h",
                          "--" + flag + "=" + std::to_string(limit)});
  const rlimit cap = {512 << 20, 512 << 20};
  Require(prlimit(server.process().pid(), RLIMIT_DATA, &cap, nullptr) == 0, "memory can be capped");
  const testing::Api api(server.address());
  const auto created = api.Create("variant: VARIANT_ULTIMATE");
  const auto request = make(created->game().id());

  // The queue fills only while the store is slower than the network.
  testing::Process holder({"sqlite3", folder / "games.db"});
  if (flag == "max_queued_writes") {
    holder.Send(".timeout 1000\nBEGIN IMMEDIATE;\n.print held\n.system sleep 1.5\nROLLBACK;\n");
    holder.ReadUntil("held");
  }
  Generator generator;
  const int target = generator.Connect(server.address(), 2);
  int served = 0;
  int refused = 0;
  for (int i = 0; i < 10 * limit; ++i) {
    generator.Call(target, method, *request,
                   {[&](std::string_view) { ++served; },
                    [&](int code) {
                      Require(code == 0 || code == kResourceExhausted,
                              "a call is served or refused");
                      refused += code == 0 ? 0 : 1;
                    }});
  }
  generator.RunUntil([&] { return served + refused == 10 * limit; });
  generator.Disconnect(target);
  Require(refused > 0, "the limit is reached");
  Require(
      testing::Eventually([&] { return api.Watch(created->game().id())->Read().has_value(); }) &&
          api.MoveOn(created.response, created->game()).outcome == "OK" &&
          api.Analyze("").outcome == "OK" &&
          api.Delete(created->game().id(), created->owner_token()).outcome == "OK" &&
          api.Create().outcome == "OK",
      "the server recovers");
  Report(flag + ".served", served);
  Report(flag + ".refused", refused);
  Report(flag + ".resident_mib", static_cast<double>(server.process().ResidentKib()) / 1024);

  // The same again from callers who leave at once, with SIGTERM in the midst of them.
  const int hasty = generator.Connect(server.address(), 2);
  int ended = 0;
  for (int i = 0; i < 10 * limit; ++i) {
    const Generator::Cancel cancel = generator.Call(hasty, method, *request, {});
    if (i % 100 == 0) {
      generator.Call(hasty, "GameService/GetGame", v1::GetGameRequest(),
                     {[](std::string_view) {}, [&](int) { ++ended; }});
      generator.RunUntil([&] { return ended > i / 100; });
    }
    if (i % 2 == 0) cancel();
  }
  Require(server.Stop(SIGTERM) == 0, "the server drains");
}

template <typename Request>
auto Always(const std::string& text) {
  return [text](const std::string& /*id*/) {
    return std::make_unique<Request>(testing::Text<Request>(text));
  };
}

}  // namespace

void Overload(bool /*quick*/) {
  const char* create = "GameService/CreateGame";
  Exceed("max_games", 1000, create, Always<v1::CreateGameRequest>(""));
  Exceed("max_bot_games", 1000, create,
         Always<v1::CreateGameRequest>(
             "variant: VARIANT_ULTIMATE x {bot_level: 10} o {bot_level: 10}"));
  Exceed("max_queued_writes", 1000, create, Always<v1::CreateGameRequest>(""));
  Exceed("max_watchers", 4000, "GameService/WatchGame", [](const std::string& id) {
    return std::make_unique<v1::WatchGameRequest>(WatchRequest(id));
  });
  Exceed("max_analyses", 32, "AnalysisService/AnalyzePosition",
         Always<v1::AnalyzePositionRequest>("record: '" + testing::kOutOfTheBook + "'"));
}

void Soak(bool quick) {
  const testing::Scratch folder;
  testing::Server server({"--store=sqlite:" + folder / "games.db", "--retention=20s",
                          "--heartbeat_interval=50ms", "--max_connection_age=0"});
  Generator generator;
  const int target = generator.Connect(server.address());
  Players players(generator, target, 64);
  const auto analysis = testing::Text<v1::AnalyzePositionRequest>(
      "time_budget {seconds: 5} record: '" + testing::kOutOfTheBook + "'");
  const auto bot_game = testing::Text<v1::CreateGameRequest>(
      "variant: VARIANT_ULTIMATE x {bot_level: 8} wait_for_bot: true time_control {per_move "
      "{seconds: 1}}");
  const Stopwatch watch;
  double cancelled = 0;
  for (int tenth = 1; tenth <= 10; ++tenth) {
    while (watch.seconds() < tenth * (quick ? 2 : 60)) {
      // Some calls are cancelled, and others lose their connection.
      const int doomed = generator.Connect(server.address(), 1, /*reads=*/false);
      std::vector<Generator::Cancel> cancels;
      for (const int via : {target, doomed}) {
        for (int i = 0; i < 20; ++i)
          cancels.push_back(generator.Call(via, "GameService/WatchGame",
                                           WatchRequest(players.next().created.game().id()), {}));
        cancels.push_back(generator.Call(via, "AnalysisService/AnalyzePosition", analysis, {}));
        cancels.push_back(generator.Call(via, "GameService/CreateGame", bot_game, {}));
      }
      players.Pace(1000, 0.2);
      for (size_t i = 0; i < cancels.size() / 2; ++i) cancels[i]();
      generator.Disconnect(doomed);
      cancelled += static_cast<double>(cancels.size());
    }
    Report("soak.resident_mib." + std::to_string(tenth),
           static_cast<double>(server.process().ResidentKib()) / 1024);
  }
  Report("soak.moves", static_cast<double>(players.moves()));
  Report("soak.calls_abandoned", cancelled);
}

}  // namespace tictactoe::bench
