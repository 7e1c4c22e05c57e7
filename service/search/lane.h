// One thread and its memory, on which one search at a time runs and can be paused.
#pragma once

#include <atomic>
#include <ctime>
#include <functional>
#include <optional>

#include "service/base/loop.h"
#include "tictactoe/engine/search.h"

namespace tictactoe::service {

using Search = std::function<Analysis(Searcher& searcher, const SearchLimits& limits)>;

struct SearchResult {
  // More time would have changed nothing that is proven.
  static SearchResult Of(Analysis analysis, bool stopped) {
    const auto is_proven = [](const auto& one) { return one.proof != Proof::kNone; };
    const bool proven = is_proven(analysis) && std::ranges::all_of(analysis.moves, is_proven);
    return {std::move(analysis), stopped && !proven};
  }

  Analysis analysis;
  bool cut_short = false;  // Whether it was stopped before it had used its limits.
};

// Its methods are for one thread, which is not the lane's own.
class Lane {
 public:
  Lane(Loop& loop, size_t memory_bytes) : loop_(loop), memory_bytes_(memory_bytes) {}

  // Only once the search before has ended. `on_end` runs on the lane's thread.
  void Begin(Search search, SearchLimits limits, std::function<void(const SearchResult&)> on_end) {
    stop_ = {};
    limits.stop = stop_.get_token();
    limits.clock = [this] { return ThinkingClock(); };
    loop_.Post([this, search = std::move(search), limits, on_end = std::move(on_end)] {
      if (!searcher_) searcher_.emplace(memory_bytes_);
      Analysis analysis = search(*searcher_, limits);
      on_end(SearchResult::Of(std::move(analysis), limits.stop.stop_requested()));
    });
  }

  // A search that has been stopped is never paused, so that it can end.
  void SetPaused(bool paused) {
    paused_ = paused && !stop_.stop_requested();
    if (!paused_) paused_.notify_one();
  }

  void Stop() {
    stop_.request_stop();
    SetPaused(false);
  }

 private:
  // The processor time that this thread has had. A loop that a test steps cannot block.
  std::chrono::nanoseconds ThinkingClock() const {
    if (loop_.has_thread()) paused_.wait(true);
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
  }

  Loop& loop_;
  const size_t memory_bytes_;
  std::optional<Searcher> searcher_;  // Used only on `loop_`.
  std::stop_source stop_;
  std::atomic<bool> paused_ = false;
};

}  // namespace tictactoe::service
