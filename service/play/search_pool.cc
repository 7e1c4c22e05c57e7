#include "service/play/search_pool.h"

#include <pthread.h>

#include <algorithm>
#include <optional>

namespace tictactoe::service {

SearchPool::SearchPool(int threads, int64_t max_analyses)
    : thread_count_(threads), max_analyses_(max_analyses) {
  for (int i = 0; i < threads; ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { Serve(stop); });
}

void SearchPool::Add(BotTurn turn) {
  const std::scoped_lock lock(mutex_);
  if (!closed_) bots_.push_back(std::move(turn));
  wake_.notify_one();
}

void SearchPool::Add(AnalysisJob job) {
  std::vector<std::pair<AnalysisJob, absl::Status>> refused;
  {
    const std::scoped_lock lock(mutex_);
    // Callers who have left do not keep their places.
    const auto gone = std::ranges::stable_partition(
        analyses_, [](const auto& queued) { return !queued.cancel.stop_requested(); });
    for (AnalysisJob& queued : gone)
      refused.emplace_back(std::move(queued), absl::CancelledError());
    analyses_.erase(gone.begin(), gone.end());
    if (closed_ || std::ssize(analyses_) + analyzing_ >= max_analyses_) {
      refused.emplace_back(std::move(job),
                           closed_ ? ShuttingDown() : LimitReached("max_analyses", max_analyses_));
    } else {
      analyses_.push_back(std::move(job));
      wake_.notify_one();
    }
  }
  for (const auto& [unserved, why] : refused) unserved.done(why);
}

void SearchPool::Close() {
  std::deque<AnalysisJob> unserved;
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    bots_.clear();
    unserved.swap(analyses_);
  }
  for (const AnalysisJob& job : unserved) job.done(ShuttingDown());
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
}

int64_t SearchPool::queued_bots() const {
  const std::scoped_lock lock(mutex_);
  return std::ssize(bots_);
}

int64_t SearchPool::analyses() const {
  const std::scoped_lock lock(mutex_);
  return std::ssize(analyses_) + analyzing_;
}

void SearchPool::Serve(const std::stop_token& stop) {
#ifdef SCHED_IDLE
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_IDLE, &none);
#endif
  // Long analyses leave one thread to the bots, whose clocks are running.
  const auto may_analyze = [&] {
    return !analyses_.empty() && analyzing_ < std::max(thread_count_ - 1, 1);
  };
  std::optional<Searcher> searcher;  // Its table is made only if there is thinking to do.
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] { return !bots_.empty() || may_analyze(); })) {
    std::function<void(Searcher&)> work;
    const bool analysis = bots_.empty();
    if (analysis) {
      work = [&, job = std::move(analyses_.front())](Searcher& ready) mutable {
        Analyze(ready, job, stop);
      };
      analyses_.pop_front();
      ++analyzing_;
    } else {
      // A crowd of bots shares the second, so that each still answers in about that time.
      const auto fair_time =
          std::chrono::microseconds(1'000'000) * (thread_count_ - analyzing_) / std::ssize(bots_);
      work = [&, fair_time, turn = std::move(bots_.front())](Searcher& ready) {
        turn(ready, fair_time, stop);
      };
      bots_.pop_front();
    }
    lock.unlock();
    work(searcher ? *searcher : searcher.emplace());
    lock.lock();
    if (analysis) --analyzing_;
  }
}

void SearchPool::Analyze(Searcher& searcher, AnalysisJob& job, const std::stop_token& stop) {
  const std::stop_callback on_close(stop, [&] { job.cancel.request_stop(); });
  const auto left = std::chrono::floor<std::chrono::microseconds>(job.answer_by -
                                                                  std::chrono::steady_clock::now());
  Analysis analysis = searcher.Search(
      job.position, {.time = std::min(job.budget, left), .stop = job.cancel.get_token()});
  if (stop.stop_requested()) return job.done(ShuttingDown());
  if (job.cancel.stop_requested()) return job.done(absl::CancelledError());
  job.done(std::move(analysis));
}

}  // namespace tictactoe::service
