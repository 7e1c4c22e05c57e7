#include "service/play/search_pool.h"

#include <pthread.h>

#include <algorithm>
#include <optional>

namespace tictactoe::service {
namespace {

using std::chrono::microseconds;

// How long each may wait before it goes ahead of newcomers of the other kind.
constexpr std::chrono::seconds kBotPatience(1);
constexpr std::chrono::seconds kAnalysisPatience(2);

}  // namespace

SearchPool::SearchPool(int threads, int64_t max_analyses)
    : thread_count_(threads), max_analyses_(max_analyses) {
  for (int i = 0; i < threads; ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { Serve(stop); });
}

void SearchPool::Add(BotTurn turn) {
  const Clock::time_point now = Clock::now();
  const std::scoped_lock lock(mutex_);
  if (closed_) return;
  deadlines_.insert(turn.deadline);
  bots_.emplace(std::min(turn.deadline, now + kBotPatience), std::move(turn));
  wake_.notify_one();
  if (std::ssize(running_) < thread_count_) return;
  const auto [soonest, latest] = std::ranges::minmax_element(running_, {}, &Running::ends);
  if (soonest->ends > now + Leeway(now)) {
    latest->ends = now;
    latest->hurry.request_stop();
  }
}

void SearchPool::Add(AnalysisJob job) {
  std::vector<std::pair<AnalysisJob, absl::Status>> refused;
  {
    const std::scoped_lock lock(mutex_);
    // Callers who have left do not keep their places.
    for (auto next = analyses_.begin(); next != analyses_.end();) {
      if (const auto queued = next++; queued->second.cancel.stop_requested())
        refused.emplace_back(std::move(analyses_.extract(queued).mapped()), absl::CancelledError());
    }
    if (closed_ || std::ssize(analyses_) + analyzing_ >= max_analyses_) {
      refused.emplace_back(std::move(job),
                           closed_ ? ShuttingDown() : LimitReached("max_analyses", max_analyses_));
    } else {
      analyses_.emplace(Clock::now() + kAnalysisPatience, std::move(job));
      wake_.notify_one();
    }
  }
  for (const auto& [unserved, why] : refused) unserved.done(why);
}

void SearchPool::Close() {
  std::multimap<Clock::time_point, AnalysisJob> unserved;
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    bots_.clear();
    unserved.swap(analyses_);
  }
  for (const auto& [time, job] : unserved) job.done(ShuttingDown());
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

// Long analyses leave one thread to the bots, whose clocks are running.
bool SearchPool::MayAnalyze() const {
  return !analyses_.empty() && analyzing_ < std::max(thread_count_ - 1, 1);
}

microseconds SearchPool::Leeway(Clock::time_point now) const {
  const Clock::time_point first =
      deadlines_.empty() ? Clock::time_point::max() : *deadlines_.begin();
  return std::chrono::floor<microseconds>((first - now) / 2);
}

void SearchPool::Serve(const std::stop_token& stop) {
#ifdef SCHED_IDLE
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_IDLE, &none);
#endif
  std::optional<Searcher> searcher;  // Its table is made only if there is thinking to do.
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] { return !bots_.empty() || MayAnalyze(); })) {
    const Clock::time_point now = Clock::now();
    std::optional<AnalysisJob> job;
    BotTurn turn = {Clock::time_point::max()};
    microseconds time{};
    if (MayAnalyze() && (bots_.empty() || analyses_.begin()->first < bots_.begin()->first)) {
      job = std::move(analyses_.extract(analyses_.begin()).mapped());
      ++analyzing_;
      time = std::min(job->budget, std::chrono::floor<microseconds>(job->answer_by - now));
    } else {
      // A crowd of bots shares the second, so that each still answers in about that time.
      time = microseconds(kBotPatience) * (thread_count_ - analyzing_) / std::ssize(bots_);
      turn = std::move(bots_.extract(bots_.begin()).mapped());
      deadlines_.erase(deadlines_.find(turn.deadline));
    }
    time = std::min(time, Leeway(now));
    const auto running = running_.insert(running_.end(), {std::min(now + time, turn.deadline)});
    std::stop_source hurry = running->hurry;
    lock.unlock();
    {
      const auto cut_short = [&] { hurry.request_stop(); };
      const std::stop_callback on_close(stop, cut_short);
      const std::stop_callback on_cancel(job ? job->cancel.get_token() : std::stop_token(),
                                         cut_short);
      const SearchLimits limits = {.time = time, .stop = hurry.get_token()};
      if (!searcher) searcher.emplace();
      job ? Analyze(*searcher, *job, limits, stop) : turn.play(*searcher, limits, stop);
    }
    lock.lock();
    running_.erase(running);
    if (job) --analyzing_;
  }
}

void SearchPool::Analyze(Searcher& searcher, const AnalysisJob& job, const SearchLimits& limits,
                         const std::stop_token& closing) {
  Analysis analysis = searcher.Search(job.position, limits);
  if (closing.stop_requested()) return job.done(ShuttingDown());
  if (job.cancel.stop_requested()) return job.done(absl::CancelledError());
  job.done(std::move(analysis));
}

}  // namespace tictactoe::service
