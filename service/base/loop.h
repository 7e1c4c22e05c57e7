// Where the core's work runs. Every thread of the core is a Loop, so a test that steps the loops
// itself, in place of starting them, decides the whole order of events.
#pragma once

#include <coroutine>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <thread>

#include "service/base/clock.h"
#include "service/base/mutex.h"

namespace tictactoe::service {

class Alarm;

// Runs jobs, and coroutines whose alarms have rung, one at a time and in order.
class Loop {
 public:
  enum Priority : uint8_t {
    kNormal,
    // Gives way to the others. It is not the idle priority, at which a busy host would leave the
    // thread for seconds with a lock in its hands.
    kLow,
  };

  Loop(const Clock& clock, Priority priority) : clock_(clock), priority_(priority) {}

  // Any thread may post.
  void Post(std::function<void()> job);

  // Awaiting this goes on on the loop's thread.
  struct Entry : std::suspend_always {
    void await_suspend(std::coroutine_handle<> waiter) const { loop->Post(waiter); }
    Loop* loop;
  };
  Entry Enter() { return {{}, this}; }

  // On a loop's own thread, awaiting this lets the present job end first, and no other begin.
  struct EndOfJob : std::suspend_always {
    bool await_suspend(std::coroutine_handle<> waiter) const;
  };

  // Gives the loop its thread.
  void Start();
  // Runs the jobs that are ready, and ends the thread. No coroutine may still wait on an alarm.
  void Stop();

  // In place of Start: runs one job on this thread, and returns whether one was ready.
  bool Step();
  // When Step may next have something to do: a time long past if it has now, or kNever.
  SteadyTime next_work() const;

  const Clock& clock() const { return clock_; }
  Priority priority() const { return priority_; }
  // Whether it has been started, so that a job may block.
  bool has_thread() const { return has_thread_; }

 private:
  friend class Alarm;
  using Alarms = std::multimap<SteadyTime, Alarm*>;

  void Serve();
  // Empty if nothing is ready.
  std::function<void()> TakeJob() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Enqueue(std::function<void()> job) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Clock& clock_;
  const Priority priority_;
  mutable Mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_ ABSL_GUARDED_BY(mutex_);
  Alarms alarms_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  bool has_thread_ = false;
  std::thread thread_;
};

// Lets one coroutine sleep until a time, until its caller leaves, or until another thread has news
// for it. It wakes on the loop's thread, and must then look for itself at what has happened.
class Alarm {
 public:
  explicit Alarm(Loop& loop) : loop_(loop) {}
  Alarm(const Alarm&) = delete;
  ~Alarm();

  // Ends the present wait, or else the next, no later than `time`. Any thread may call these, with
  // any lock held.
  void RingBy(SteadyTime time);
  void Ring() { RingBy(SteadyTime::min()); }

  class Awaiter : public std::suspend_always {
   public:
    Awaiter(Alarm& alarm, SteadyTime until, const std::stop_token& stop)
        : alarm_(alarm), until_(until), on_stop_(stop, Ringer{&alarm}) {}
    void await_suspend(std::coroutine_handle<> waiter) { alarm_.Suspend(waiter, until_); }

   private:
    struct Ringer {
      void operator()() const { alarm->Ring(); }
      Alarm* alarm;
    };

    Alarm& alarm_;
    const SteadyTime until_;
    const std::stop_callback<Ringer> on_stop_;
  };

  Awaiter Wait(SteadyTime until, const std::stop_token& stop) { return {*this, until, stop}; }

 private:
  friend class Loop;

  void Suspend(std::coroutine_handle<> waiter, SteadyTime until);
  // Enters the waiter among the loop's alarms, or among its jobs if it has been rung.
  void Schedule() ABSL_EXCLUSIVE_LOCKS_REQUIRED(loop_.mutex_);

  Loop& loop_;
  SteadyTime due_ ABSL_GUARDED_BY(loop_.mutex_) = kNever;
  std::coroutine_handle<> waiter_ ABSL_GUARDED_BY(loop_.mutex_);
  // It outlasts a wait, and may be too early, so that a busy watcher need not move it each time.
  std::optional<Loop::Alarms::iterator> entry_ ABSL_GUARDED_BY(loop_.mutex_);
};

// All the loops of one server. Add them first, and then start them together.
class Loops {
 public:
  explicit Loops(const Clock& clock) : clock_(clock) {}

  Loop& Add(Loop::Priority priority = Loop::kNormal) {
    return loops_.emplace_back(clock_, priority);
  }

  void Start() {
    for (Loop& loop : loops_) loop.Start();
  }
  void Stop() {
    for (Loop& loop : loops_) loop.Stop();
  }

  std::deque<Loop>& all() { return loops_; }
  const Clock& clock() const { return clock_; }

 private:
  const Clock& clock_;
  std::deque<Loop> loops_;
};

}  // namespace tictactoe::service
