// Runs reviews on the threads that think, and remembers the latest, finished or not.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <string>

#include "service/analysis/budget.h"
#include "service/base/mutex.h"
#include "service/search/search_pool.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/review.h"

namespace tictactoe::service {

class Reviewer {
 public:
  using ReviewPtr = std::shared_ptr<const Review>;

  explicit Reviewer(SearchPool& pool) : pool_(pool) {}

  // Gives a review that has come back at least as far as move number `first`.
  Task<absl::StatusOr<ReviewPtr>> Judge(const Call& call, const Record& game, const Budget& budget,
                                        int first);

 private:
  using Kept = std::list<std::pair<std::string, ReviewPtr>>;

  // Null if there is none.
  ReviewPtr Recall(const std::string& key);
  void Remember(const std::string& key, const ReviewPtr& review);

  SearchPool& pool_;
  Mutex mutex_;
  Kept kept_ ABSL_GUARDED_BY(mutex_);  // The one that was last used comes first.
  std::map<std::string, Kept::iterator> by_key_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
