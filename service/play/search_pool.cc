#include "service/play/search_pool.h"

#include <algorithm>
#include <optional>

#include "tictactoe/engine/review.h"

namespace tictactoe::service {
namespace {

using std::chrono::nanoseconds;

// How long each may wait before it goes ahead of newcomers of the other kind.
constexpr std::chrono::seconds kBotPatience(1);
constexpr std::chrono::seconds kAnalysisPatience(2);

// Under a millisecond, so that many can follow one another.
constexpr uint64_t kBriefSearchNodes = 2000;
constexpr size_t kBriefSearchMemory = size_t{64} << 10;

}  // namespace

struct SearchPool::Job {
  Job(Loop& home, Search search) : search(std::move(search)), finished(home) {}

  const Search search;
  std::optional<nanoseconds> budget;  // Only an analysis has one.
  SteadyTime deadline = kNever;       // Of a bot's clock, or for an analysis's answer.
  bool repeatable = false;            // Whether it must run whole, or not at all.
  std::stop_source hurry;
  Alarm finished;

  // These are guarded by the pool's mutex.
  std::optional<Queue::iterator> place;
  SteadyTime ends = kNever;
  std::optional<absl::StatusOr<Analysis>> result;
};

SearchPool::SearchPool(Loops& loops, const SearchPoolOptions& options)
    : options_(options), home_(loops.Add()) {
  for (int i = 0; i < options.threads; ++i) workers_.emplace_back(loops.Add(Loop::kIdle));
}

Task<absl::StatusOr<Analysis>> SearchPool::Think(const Call& call, const BotTurn& turn) {
  const auto job = std::make_shared<Job>(home_, turn.search);
  job->deadline = turn.deadline;
  return Run(call, job, turn.needed_by);
}

Task<absl::StatusOr<Analysis>> SearchPool::Analyze(const Call& call, const Position& position,
                                                   Budget budget, bool all_moves) {
  const auto search = [position, budget, all_moves](Searcher& searcher, SearchLimits limits) {
    if (budget.nodes) {
      searcher.Forget();
      limits = {.nodes = *budget.nodes, .stop = limits.stop};
    }
    return all_moves ? AnalyzeEveryMove(searcher, position, limits)
                     : searcher.Search(position, limits);
  };
  const auto job = std::make_shared<Job>(home_, search);
  job->budget = absl::ToChronoNanoseconds(budget.time);
  job->repeatable = budget.nodes.has_value();
  if (job->repeatable) return Run(call, job, kNever);

  job->deadline = call.AnswerBy(home_.clock());
  // A search that ends on time takes a moment to be seen to have ended.
  const nanoseconds slack = (call.deadline - job->deadline) / 4;
  return Run(call, job, job->deadline + slack);
}

Task<absl::StatusOr<Analysis>> SearchPool::Run(const Call& call, JobPtr job, SteadyTime needed_by) {
  CO_RETURN_IF_ERROR(Enqueue(job));
  co_await job->finished.Wait(needed_by, call.stop);
  if (std::optional<absl::StatusOr<Analysis>> result = Withdraw(*job)) co_return *std::move(result);
  CO_RETURN_IF_ERROR(call.CheckWanted(home_.clock()));

  if (job->repeatable) co_return absl::CancelledError();
  if (!brief_searcher_) brief_searcher_.emplace(kBriefSearchMemory);
  co_return job->search(*brief_searcher_, {.nodes = kBriefSearchNodes});
}

absl::Status SearchPool::Enqueue(const JobPtr& job) {
  const SteadyTime now = home_.clock().SteadyNow();
  const MutexLock lock(mutex_);
  if (closed_) return ShuttingDown();
  if (!job->budget) {
    job->place = bots_.emplace(std::min(job->deadline, now + kBotPatience), job);
    bot_deadlines_.insert(job->deadline);
    HurryForWaitingBots(now);
  } else if (std::ssize(analyses_) + analyzing_ < options_.max_analyses) {
    job->place = analyses_.emplace(now + kAnalysisPatience, job);
  } else {
    return LimitReached("max_analyses", options_.max_analyses);
  }

  const auto sleeper = std::ranges::find(workers_, false, &Worker::awake);
  if (sleeper != workers_.end()) {
    sleeper->awake = true;
    sleeper->loop.Post([this, &worker = *sleeper] { Serve(worker); });
  }
  return absl::OkStatus();
}

void SearchPool::Dequeue(Job& job) {
  if (!job.place) return;
  const Queue::iterator place = *job.place;
  job.place.reset();
  if (job.budget) {
    analyses_.erase(place);
  } else {
    bot_deadlines_.erase(bot_deadlines_.find(job.deadline));
    bots_.erase(place);
  }
}

std::optional<absl::StatusOr<Analysis>> SearchPool::Withdraw(Job& job) {
  const MutexLock lock(mutex_);
  Dequeue(job);
  job.hurry.request_stop();
  return job.result;
}

void SearchPool::HurryForWaitingBots(SteadyTime now) {
  Job* last_to_end = nullptr;
  for (const Worker& worker : workers_) {
    if (worker.job && worker.job->repeatable) continue;
    if (!worker.job || worker.job->ends <= now + Leeway(now)) return;
    if (!last_to_end || worker.job->ends > last_to_end->ends) last_to_end = worker.job.get();
  }
  if (!last_to_end) return;
  last_to_end->ends = now;
  last_to_end->hurry.request_stop();
}

// Long analyses leave one thread to the bots, whose clocks are running.
bool SearchPool::MayAnalyze() const {
  return !analyses_.empty() && analyzing_ < std::max(options_.threads - 1, 1);
}

nanoseconds SearchPool::Leeway(SteadyTime now) const {
  const SteadyTime first = bot_deadlines_.empty() ? kNever : *bot_deadlines_.begin();
  return (first - now) / 2;
}

SearchPool::JobPtr SearchPool::Assign(Worker& worker, SearchLimits& limits) {
  const SteadyTime now = home_.clock().SteadyNow();
  const MutexLock lock(mutex_);
  nanoseconds time{};
  if (MayAnalyze() && (bots_.empty() || analyses_.begin()->first < bots_.begin()->first)) {
    worker.job = analyses_.begin()->second;
    ++analyzing_;
    time = std::min(worker.job->budget.value_or(time), worker.job->deadline - now);
  } else if (!bots_.empty()) {
    worker.job = bots_.begin()->second;
    // A crowd of bots shares the second, so that each still answers in about that time.
    time = nanoseconds(kBotPatience) * (options_.threads - analyzing_) / std::ssize(bots_);
  } else {
    worker.awake = false;
    return nullptr;
  }

  Dequeue(*worker.job);
  time = std::min(time, Leeway(now));
  worker.job->ends = std::min(now + time, worker.job->deadline);
  limits.time = std::chrono::floor<std::chrono::microseconds>(time);
  limits.stop = worker.job->hurry.get_token();
  return worker.job;
}

void SearchPool::Serve(Worker& worker) {
  SearchLimits limits;
  const JobPtr job = Assign(worker, limits);
  if (!job) return;
  if (!worker.searcher) worker.searcher.emplace(options_.memory_bytes);
  Analysis analysis = job->search(*worker.searcher, limits);
  {
    const MutexLock lock(mutex_);
    worker.job = nullptr;
    if (job->budget) --analyzing_;
    if (!job->result) job->result = std::move(analysis);
  }
  job->finished.Ring();
  worker.loop.Post([this, &worker] { Serve(worker); });
}

void SearchPool::Close() {
  const MutexLock lock(mutex_);
  closed_ = true;
  std::vector<JobPtr> jobs;
  for (const auto& [start_by, job] : bots_) jobs.push_back(job);
  for (const auto& [start_by, job] : analyses_) jobs.push_back(job);
  for (const Worker& worker : workers_) {
    if (worker.job) jobs.push_back(worker.job);
  }
  for (const JobPtr& job : jobs) {
    Dequeue(*job);
    job->result = ShuttingDown();
    job->hurry.request_stop();
    job->finished.Ring();
  }
}

int64_t SearchPool::queued_bots() const {
  const MutexLock lock(mutex_);
  return std::ssize(bots_);
}

int64_t SearchPool::analyses() const {
  const MutexLock lock(mutex_);
  return std::ssize(analyses_) + analyzing_;
}

}  // namespace tictactoe::service
