// The server's own work, which no caller waits for: clocks, bots, expiry and polls.
#pragma once

#include <stop_token>

#include "service/base/call.h"
#include "service/base/loop.h"
#include "service/base/task.h"

namespace tictactoe::service {

class Background {
 public:
  explicit Background(Loop& loop) : loop_(loop) {}

  // Runs `task` on this thread until it first waits. Any thread may spawn, until Join has ended.
  void Spawn(Task<> task) { tasks_.Spawn(std::move(task)); }
  // A call that arrives now, and is stopped by RequestStop.
  Call NewCall() const { return Call::Own(clock(), stop_.get_token()); }

  // Runs `work` again and again until RequestStop. It gives how long to rest before the next time.
  void Repeat(std::function<Task<absl::Duration>(const Call&)> work) {
    Spawn(KeepRepeating(std::move(work)));
  }

  void RequestStop() { stop_.request_stop(); }
  std::stop_token stop_token() const { return stop_.get_token(); }
  bool stopping() const { return stop_.stop_requested(); }
  // Ends when every task has. Await it once, after RequestStop.
  Task<> Join() { return tasks_.Join(); }

  // Where this work sleeps and wakes.
  Loop& loop() const { return loop_; }
  const Clock& clock() const { return loop_.clock(); }

 private:
  Task<> KeepRepeating(std::function<Task<absl::Duration>(const Call&)> work) {
    Alarm alarm(loop_);
    while (!stopping()) {
      const Call call = NewCall();
      const absl::Duration rest = co_await work(call);
      co_await alarm.Wait(clock().After(rest), call.stop);
    }
  }

  Loop& loop_;
  std::stop_source stop_;
  TaskGroup tasks_;
};

}  // namespace tictactoe::service
