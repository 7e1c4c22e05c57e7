// tictactoe-bench: runs the named benchmarks and prints their figures.
#include <iostream>
#include <map>

#include "absl/flags/flag.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "command_line/command_line.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/floor.h"

ABSL_FLAG(bool, quick, false, "Shorter and smaller runs, with rougher figures.");
ABSL_FLAG(
    std::string, baseline, "",
    "baseline, review, watchers: another tictactoe-server, to measure in turns with this one.");
ABSL_FLAG(std::string, only, "",
          "baseline, lobby: measure only this, such as sqlite, postgres_timed or seeks.");
ABSL_FLAG(bool, json, false, "Print one JSON object at the end.");

namespace tictactoe::bench {
namespace {

constexpr Program kProgram = {"tictactoe-bench", R"(Measures the real server, on loopback.

  tictactoe-bench [BENCHMARK...]   the first two if none is named

  moves            rate, CPU, latency and memory beside a do-nothing server
  watchers         the cost of a message and of an idle watcher, likewise
  baseline         the move rate beside that of --baseline
  scale            100,000 stored games against 1,000,000, on SQLite
  scale-postgres   the same on PostgreSQL
  neighbours       people's moves beside bots and stalled readers
  expiry           people's moves while 200,000 games expire
  fairness         people's moves beside a caller at ten times its limit
  hints            a hint beside a peer who asks for ten times what there is
  http             the move rate beside gRPC's, and the cost of an idle stream
  timeouts         from a clock's deadline to its watcher
  replicas         two servers on PostgreSQL, beside pgbench
  feed             what a feed costs its writers and its readers
  players          a player's token, idle players, and My games at ten times the size
  lobby            a rush of seeks, rounds of 512, a crowd in the lobby, the ladder
  review           its time and its verdicts, beside those of --baseline
  site             5,000 people at their own pace, for half an hour
  overload         ten times each limit, under a memory cap
  soak             memory over ten minutes of play and cancellations

Example:
  tictactoe-bench --quick --json
)"};

google::protobuf::Value figures;

int Run(std::vector<std::string> names) {
  if (names.size() == 3 && names[0] == "floor") ServeFloor(names[1], std::stoul(names[2]));
  const std::map<std::string, void (*)(bool)> benchmarks = {{"moves", Moves},
                                                            {"baseline", AgainstBaseline},
                                                            {"watchers", Watchers},
                                                            {"scale", Scale},
                                                            {"scale-postgres", ScaleOnPostgres},
                                                            {"neighbours", Neighbours},
                                                            {"expiry", Expiry},
                                                            {"fairness", Fairness},
                                                            {"hints", Hints},
                                                            {"http", Http},
                                                            {"timeouts", Timeouts},
                                                            {"replicas", Replicas},
                                                            {"feed", Feed},
                                                            {"players", People},
                                                            {"lobby", Lobby},
                                                            {"review", Review},
                                                            {"site", Site},
                                                            {"overload", Overload},
                                                            {"soak", Soak}};
  if (names.empty()) names = {"moves", "watchers"};
  if (!std::ranges::all_of(names, [&](const auto& name) { return benchmarks.contains(name); })) {
    std::cerr << "There is no such benchmark. See --help.\n";
    return 1;
  }
  for (const std::string& name : names) benchmarks.at(name)(absl::GetFlag(FLAGS_quick));
  if (std::string json;
      absl::GetFlag(FLAGS_json) && google::protobuf::util::MessageToJsonString(figures, &json).ok())
    std::cout << json << '\n';
  return 0;
}

}  // namespace

std::string Baseline() { return absl::GetFlag(FLAGS_baseline); }
std::string OnlyPart() { return absl::GetFlag(FLAGS_only); }

void Report(const std::string& name, double value) {
  if (!absl::GetFlag(FLAGS_json))
    std::cout << absl::StrFormat("%-56s %12.3f", name, value) << std::endl;
  google::protobuf::Value* place = &figures;
  for (const absl::string_view part : absl::StrSplit(name, '.'))
    place = &(*place->mutable_struct_value()->mutable_fields())[std::string(part)];
  place->set_number_value(std::round(value * 1000) / 1000);
}

}  // namespace tictactoe::bench

int main(int argc, char** argv) {
  return tictactoe::bench::Run(tictactoe::ReadCommandLine(tictactoe::bench::kProgram, argc, argv));
}
