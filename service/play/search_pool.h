// The threads that think, at the lowest priority, so that they use only time that calls leave over.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "service/base/call.h"
#include "service/base/loop.h"
#include "service/base/task.h"
#include "service/game/refusal.h"
#include "tictactoe/engine/search.h"

namespace tictactoe::service {

struct SearchPoolOptions {
  int threads = 2;
  int64_t max_analyses = 32;
  size_t memory_bytes = Searcher::kDefaultMemory;  // For each thread, once it is used.
};

// A caller who leaves stops the search at once. A search that has not ended when its caller needs
// the answer, because the queue is long or the host is busy, is replaced by a brief one at normal
// priority. After Close, every search ends with SHUTTING_DOWN.
class SearchPool {
 public:
  // It must own all that it uses, since it can outlast its caller. Stopped early, it should give
  // its best so far.
  using Search = std::function<Analysis(Searcher& searcher, const SearchLimits& limits)>;

  struct BotTurn {
    Search search;
    SteadyTime deadline = kNever;   // Of its clock.
    SteadyTime needed_by = kNever;  // When a weak move becomes better than none.
  };

  // Either a time or a number of nodes.
  struct Budget {
    absl::Duration time;
    std::optional<uint64_t> nodes =
        {};  // Its answer depends on nothing else, and is never hurried.
  };

  SearchPool(Loops& loops, const SearchPoolOptions& options);

  // Bots go ahead of analyses that have not waited long, and one whose clock is short cuts another
  // search short. Their number is bounded by the limit on bot games.
  Task<absl::StatusOr<Analysis>> Think(const Call& call, const BotTurn& turn);
  // Refuses with LIMIT_REACHED if too many are waiting or running.
  Task<absl::StatusOr<Analysis>> Analyze(const Call& call, const Position& position, Budget budget,
                                         bool all_moves = false);

  void Close();

  int64_t queued_bots() const;
  int64_t analyses() const;

 private:
  struct Job;
  using JobPtr = std::shared_ptr<Job>;
  using Queue = std::multimap<SteadyTime, JobPtr>;  // By when each should have started.

  struct Worker {
    explicit Worker(Loop& loop) : loop(loop) {}

    Loop& loop;
    std::optional<Searcher> searcher;  // Used only on `loop`.
    bool awake = false;                // Guarded by the pool's mutex, as `job` is.
    JobPtr job;
  };

  Task<absl::StatusOr<Analysis>> Run(const Call& call, JobPtr job, SteadyTime needed_by);
  absl::Status Enqueue(const JobPtr& job);
  // Stops the job wherever it is, and gives its result if it has one.
  std::optional<absl::StatusOr<Analysis>> Withdraw(Job& job);

  void Serve(Worker& worker);
  // Gives the worker its next job and that job's limits, or else lets it sleep.
  JobPtr Assign(Worker& worker, SearchLimits& limits);

  void Dequeue(Job& job) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void HurryForWaitingBots(SteadyTime now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool MayAnalyze() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // How long a search that starts now may take before a waiting bot's clock is at risk.
  std::chrono::nanoseconds Leeway(SteadyTime now) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const SearchPoolOptions options_;
  Loop& home_;                              // Where callers wait, and the brief searches run.
  std::optional<Searcher> brief_searcher_;  // Used only on `home_`.
  std::deque<Worker> workers_;

  mutable Mutex mutex_;
  Queue bots_ ABSL_GUARDED_BY(mutex_);
  Queue analyses_ ABSL_GUARDED_BY(mutex_);
  std::multiset<SteadyTime> bot_deadlines_ ABSL_GUARDED_BY(mutex_);  // Of the waiting ones.
  int analyzing_ ABSL_GUARDED_BY(mutex_) = 0;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace tictactoe::service
