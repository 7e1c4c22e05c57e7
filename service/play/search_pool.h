// The threads that think, at the lowest priority, so that they use only time that calls leave over.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "service/game/refusal.h"
#include "tictactoe/engine/search.h"

namespace tictactoe::service {

class SearchPool {
 public:
  using Clock = std::chrono::steady_clock;

  struct BotTurn {
    Clock::time_point deadline;  // Of its clock; max() if it has none.
    // `limits` holds its share of the time. A search that is stopped early should play its best
    // move so far, unless the pool is `closing`.
    std::function<void(Searcher& searcher, SearchLimits limits, const std::stop_token& closing)>
        play;
  };

  struct AnalysisJob {
    Position position;
    std::chrono::microseconds budget;
    Clock::time_point answer_by;
    std::stop_source cancel;
    std::function<void(absl::StatusOr<Analysis>)> done;  // Runs once.
  };

  SearchPool(int threads, int64_t max_analyses);
  ~SearchPool() { Close(); }

  // Bots go ahead of analyses that have not waited long, and one whose clock is short cuts another
  // search short. Their number is bounded by the limit on bot games.
  void Add(BotTurn turn);
  // Refuses with LIMIT_REACHED if too many are waiting or running.
  void Add(AnalysisJob job);

  // Drops the bots' turns, which stay due in the store, and ends analyses with SHUTTING_DOWN.
  void Close();

  int64_t queued_bots() const;
  int64_t analyses() const;

 private:
  struct Running {
    Clock::time_point ends;
    std::stop_source hurry;
  };

  void Serve(const std::stop_token& stop);
  bool MayAnalyze() const;
  // How long a search that starts now may take before a waiting bot's clock is at risk.
  std::chrono::microseconds Leeway(Clock::time_point now) const;
  static void Analyze(Searcher& searcher, const AnalysisJob& job, const SearchLimits& limits,
                      const std::stop_token& closing);

  const int thread_count_;
  const int64_t max_analyses_;
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  // Each under the time by which it should have started.
  std::multimap<Clock::time_point, BotTurn> bots_;
  std::multimap<Clock::time_point, AnalysisJob> analyses_;
  std::multiset<Clock::time_point> deadlines_;  // Of the waiting bots.
  std::list<Running> running_;
  int analyzing_ = 0;
  bool closed_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace tictactoe::service
