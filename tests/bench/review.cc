// The review that the page asks for, beside that of another release.
#include "tests/bench/benchmarks.h"
#include "tests/bench/generator.h"
#include "tests/support/server.h"
#include "tictactoe/engine/levels.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::bench {
namespace {

constexpr size_t kMovesReviewed = 60;
// For each move: what this page asks for, what that of 1.1.0 did, and a much longer search.
constexpr int64_t kOurNodes = 105'000;
constexpr int64_t kBaselinesNodes = 300'000;
constexpr int64_t kManyNodes = 2'000'000;

// The start of a game that is long enough, between two levels that make mistakes as people do.
std::string LongGame(Random& random) {
  Searcher searcher;
  std::vector<Move> moves;
  while (moves.size() < kMovesReviewed) {
    moves.clear();
    const uint64_t seed = random.Next();
    for (Position position({Variant::kUltimate});
         !position.over() && moves.size() < kMovesReviewed;) {
      position.Play(moves.emplace_back(ChooseMove(searcher, position, 5, {.seed = seed})));
    }
  }
  return WriteRecord(moves);
}

// The verdicts of one server at one budget, over all the games.
struct Reviews {
  void Add(const std::string& record) {
    const Stopwatch watch;
    const auto review = testing::Api(server.address())
                            .Review("variant: VARIANT_ULTIMATE record: '" + record +
                                    "' node_budget: " + std::to_string(nodes));
    while (const auto verdict = review->Read()) judgements.push_back(verdict->judgement());
    Require(review->Finish() == "OK", "every review ends");
    seconds.Add(watch.seconds());
  }

  double AgreementWith(const Reviews& other) const {
    double agreed = 0;
    for (size_t i = 0; i < judgements.size(); ++i)
      agreed += judgements[i] == other.judgements[i] ? 1 : 0;
    return agreed / static_cast<double>(judgements.size());
  }

  const testing::Server& server;
  int64_t nodes;
  Samples seconds = {};
  std::vector<v1::Judgement> judgements = {};
};

}  // namespace

// Each engine's long search favours its own short one, so both are asked.
void Review(bool quick) {
  Require(!Baseline().empty(), "--baseline names a server");
  const testing::Server server;
  const testing::Server baseline({}, {}, {Baseline()});
  Reviews ours = {server, kOurNodes};
  Reviews again = {server, kOurNodes};
  Reviews theirs = {baseline, kBaselinesNodes};
  Reviews our_long = {server, kManyNodes};
  Reviews their_long = {baseline, kManyNodes};
  Random random(1);
  for (int game = 0; game < (quick ? 2 : 12); ++game) {
    const std::string record = LongGame(random);
    for (Reviews* reviews : {&ours, &again, &theirs}) reviews->Add(record);
    const std::jthread beside([&] { our_long.Add(record); });
    their_long.Add(record);
  }
  Report("review.seconds.server", ours.seconds.Median());
  Report("review.seconds.again", again.seconds.Median());
  Report("review.seconds.baseline", theirs.seconds.Median());
  Report("review.agreement_with_long_server.server", ours.AgreementWith(our_long));
  Report("review.agreement_with_long_server.baseline", theirs.AgreementWith(our_long));
  Report("review.agreement_with_long_baseline.server", ours.AgreementWith(their_long));
  Report("review.agreement_with_long_baseline.baseline", theirs.AgreementWith(their_long));
}

}  // namespace tictactoe::bench
