// The engine on one thread, under Google Benchmark.
#include <benchmark/benchmark.h>

#include "tests/support/records.h"
#include "tictactoe/engine/search.h"

namespace tictactoe {
namespace {

const Position kStart(testing::kUltimate);

void PerftLeaves(benchmark::State& state) {
  int64_t leaves = 0;
  while (state.KeepRunning()) leaves += static_cast<int64_t>(Perft(kStart, 8));
  state.SetItemsProcessed(leaves);
}
BENCHMARK(PerftLeaves);

void RandomPlayouts(benchmark::State& state) {
  Random random(1);
  while (state.KeepRunning()) benchmark::DoNotOptimize(Playout(kStart, random));
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(RandomPlayouts);

void RandomPlayoutsInStep(benchmark::State& state) {
  constexpr int kCount = 32;
  Random random(1);
  while (state.KeepRunningBatch(kCount)) benchmark::DoNotOptimize(Playouts(kStart, kCount, random));
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(RandomPlayoutsInStep);

void SearchNodes(benchmark::State& state) {
  Searcher searcher;
  int64_t nodes = 0;
  while (state.KeepRunning()) {
    searcher.Forget();
    nodes += static_cast<int64_t>(searcher.Search(kStart, {.nodes = 1'000'000}).nodes);
  }
  state.SetItemsProcessed(nodes);
}
BENCHMARK(SearchNodes);

void RecordsRead(benchmark::State& state) {
  const std::string record =
      WriteRecord(testing::FindRecord(testing::kUltimate, &Position::over).moves);
  while (state.KeepRunning()) benchmark::DoNotOptimize(ReadRecord(record, testing::kUltimate));
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(RecordsRead);

}  // namespace
}  // namespace tictactoe
