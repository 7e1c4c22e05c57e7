// The threads that think, at the lowest priority, so that they use only time that calls leave over.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "service/game/refusal.h"
#include "tictactoe/engine/search.h"

namespace tictactoe::service {

class SearchPool {
 public:
  // `stop` is set when the pool closes.
  using BotTurn = std::function<void(Searcher& searcher, std::chrono::microseconds fair_time,
                                     std::stop_token stop)>;

  struct AnalysisJob {
    Position position;
    std::chrono::microseconds budget;
    std::chrono::steady_clock::time_point answer_by;
    std::stop_source cancel;
    std::function<void(absl::StatusOr<Analysis>)> done;  // Runs once.
  };

  SearchPool(int threads, int64_t max_analyses);
  ~SearchPool() { Close(); }

  // Bots go ahead of analyses. Their number is bounded by the limit on bot games.
  void Add(BotTurn turn);
  // Refuses with LIMIT_REACHED if too many are waiting or running.
  void Add(AnalysisJob job);

  // Drops the bots' turns, which stay due in the store, and ends analyses with SHUTTING_DOWN.
  void Close();

  int64_t queued_bots() const;
  int64_t analyses() const;

 private:
  void Serve(const std::stop_token& stop);
  static void Analyze(Searcher& searcher, AnalysisJob& job, const std::stop_token& stop);

  const int thread_count_;
  const int64_t max_analyses_;
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<BotTurn> bots_;
  std::deque<AnalysisJob> analyses_;
  int analyzing_ = 0;
  bool closed_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace tictactoe::service
