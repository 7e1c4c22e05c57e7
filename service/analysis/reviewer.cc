#include "service/analysis/reviewer.h"

#include "absl/strings/str_cat.h"

namespace tictactoe::service {
namespace {

constexpr size_t kReviewsKept = 500;  // Each is under 10 KiB.

// The moves of a stretch share what the search has learned. A longer one would hold its lane
// against other callers. Stretches are counted from the game's end, so a verdict never depends on
// where a review was resumed.
constexpr absl::Duration kStretch = absl::Milliseconds(200);

std::string KeyOf(const Record& game, const Budget& budget) {
  const Rules rules = game.position.rules();
  return absl::StrCat(static_cast<int>(rules.tiebreak), " ", budget.nodes.value_or(0), " ",
                      absl::ToInt64Nanoseconds(budget.time), " ", WriteRecord(game.moves));
}

}  // namespace

Task<absl::StatusOr<Reviewer::ReviewPtr>> Reviewer::Judge(const Call& call, const Record& game,
                                                          const Budget& budget, int first) {
  const Rules rules = game.position.rules();
  const std::string key = KeyOf(game, budget);
  const int64_t most_in_a_stretch = std::clamp<int64_t>(kStretch / budget.time, 1, kMaxMoves);
  ReviewPtr review = Recall(key);
  if (!review) review = std::make_shared<Review>(rules, game.moves);
  while (review->first_judged() > first) {
    const int64_t count = std::min<int64_t>(most_in_a_stretch, review->first_judged() - first);
    const auto further = std::make_shared<Review>(*review);
    const Search judge = [further, budget, count](Searcher& searcher, SearchLimits limits) {
      budget.Apply(searcher, limits);
      for (int i = 0; i < count && !limits.stop.stop_requested(); ++i) {
        further->JudgeOneMore(searcher, limits);
      }
      return Analysis();
    };
    const SearchPool::Request request = {judge, count * budget.LengthFor(rules)};
    CO_RETURN_IF_ERROR((co_await pool_.Run(call, request)).status());
    review = further;
    // To go on from part of a stretch would give other verdicts than the whole of it does.
    if (count == most_in_a_stretch || review->first_judged() == 1) Remember(key, review);
  }
  co_return review;
}

Reviewer::ReviewPtr Reviewer::Recall(const std::string& key) {
  const MutexLock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  kept_.splice(kept_.begin(), kept_, found->second);
  return kept_.front().second;
}

void Reviewer::Remember(const std::string& key, const ReviewPtr& review) {
  const MutexLock lock(mutex_);
  const auto [place, is_new] = by_key_.try_emplace(key);
  if (!is_new) {
    if (place->second->second->first_judged() <= review->first_judged()) return;
    kept_.erase(place->second);
  }
  place->second = kept_.emplace(kept_.begin(), key, review);
  if (kept_.size() <= kReviewsKept) return;
  by_key_.erase(kept_.back().first);
  kept_.pop_back();
}

}  // namespace tictactoe::service
