#include "service/tournaments/matching/matching.h"

#include <lemon/full_graph.h>
#include <lemon/matching.h>

namespace tictactoe::service {

std::vector<int> CheapestMatching(int count, const std::function<int64_t(int, int)>& cost) {
  using Weights = lemon::FullGraph::EdgeMap<int64_t>;
  const lemon::FullGraph graph(count);
  Weights weights(graph);
  for (int a = 0; a < count; ++a) {
    for (int b = a + 1; b < count; ++b) weights[graph.edge(graph(a), graph(b))] = -cost(a, b);
  }
  lemon::MaxWeightedPerfectMatching<lemon::FullGraph, Weights> matching(graph, weights);
  matching.run();
  std::vector<int> partners(count);
  for (int a = 0; a < count; ++a) partners[a] = lemon::FullGraph::index(matching.mate(graph(a)));
  return partners;
}

}  // namespace tictactoe::service
