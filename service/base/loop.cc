#include "service/base/loop.h"

#include <sys/resource.h>

#include <algorithm>
#include <utility>

namespace tictactoe::service {

namespace {

// Null except on a loop's own thread.
thread_local std::vector<std::coroutine_handle<>>* awaiting_end_of_job = nullptr;

}  // namespace

bool Loop::EndOfJob::await_suspend(std::coroutine_handle<> waiter) const {
  if (awaiting_end_of_job != nullptr) awaiting_end_of_job->push_back(waiter);
  return awaiting_end_of_job != nullptr;
}

void Loop::Post(std::function<void()> job) {
  {
    const MutexLock lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  // Outside the lock, or the thread would wake only to wait for it.
  wake_.notify_one();
}

void Loop::Start() {
  has_thread_ = true;
  thread_ = std::thread([this] { Serve(); });
}

void Loop::Stop() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

bool Loop::Step() {
  std::function<void()> job;
  {
    const MutexLock lock(mutex_);
    job = TakeJob();
  }
  if (!job) return false;
  job();
  return true;
}

SteadyTime Loop::next_work() const {
  const MutexLock lock(mutex_);
  if (!jobs_.empty()) return SteadyTime::min();
  return alarms_.empty() ? kNever : alarms_.begin()->first;
}

void Loop::Serve() {
  // On Linux, each thread has a niceness of its own.
  constexpr int kNicer = 5;
  if (priority_ == kLow) setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kNicer);
  std::vector<std::coroutine_handle<>> waiters;
  awaiting_end_of_job = &waiters;
  while (true) {
    std::function<void()> job;
    {
      const MutexLock lock(mutex_);
      while (!(job = TakeJob())) {
        if (stopping_) return;
        mutex_.Wait(wake_, alarms_.empty() ? kNever : alarms_.begin()->first);
      }
    }
    job();
    while (!waiters.empty()) {
      for (const std::coroutine_handle<> waiter : std::exchange(waiters, {})) waiter.resume();
    }
  }
}

// Clang cannot tell that an alarm's loop is this one.
std::function<void()> Loop::TakeJob() ABSL_NO_THREAD_SAFETY_ANALYSIS {
  while (!alarms_.empty() && alarms_.begin()->first <= clock_.SteadyNow()) {
    Alarm& alarm = *alarms_.extract(alarms_.begin()).mapped();
    alarm.entry_.reset();
    if (!alarm.waiter_) continue;
    if (alarm.due_ <= clock_.SteadyNow()) alarm.due_ = SteadyTime::min();
    alarm.Schedule();
  }
  if (jobs_.empty()) return nullptr;
  std::function<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

void Loop::Enqueue(std::function<void()> job) {
  jobs_.push_back(std::move(job));
  wake_.notify_one();
}

Alarm::~Alarm() {
  const MutexLock lock(loop_.mutex_);
  if (entry_) loop_.alarms_.erase(*entry_);
}

void Alarm::RingBy(SteadyTime time) {
  const MutexLock lock(loop_.mutex_);
  if (time >= due_) return;
  due_ = time;
  if (waiter_) Schedule();
}

void Alarm::Suspend(std::coroutine_handle<> waiter, SteadyTime until) {
  const MutexLock lock(loop_.mutex_);
  waiter_ = waiter;
  due_ = std::min(due_, until);
  Schedule();
}

void Alarm::Schedule() {
  if (due_ == SteadyTime::min()) {
    due_ = kNever;
    loop_.Enqueue(std::exchange(waiter_, nullptr));
    return;
  }
  if (entry_ && (*entry_)->first <= due_) return;
  if (entry_) loop_.alarms_.erase(*entry_);
  entry_ = loop_.alarms_.emplace(due_, this);
  if (entry_ == loop_.alarms_.begin()) loop_.wake_.notify_one();
}

}  // namespace tictactoe::service
