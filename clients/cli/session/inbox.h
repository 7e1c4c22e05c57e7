// Carries what other threads learn to the one that owns the screen, as steps for it to run.
#pragma once

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "absl/time/time.h"

namespace tictactoe::cli {

// Returns when one of them is readable, or after `longest`.
inline void AwaitAny(const std::vector<int>& descriptors, absl::Duration longest) {
  std::vector<pollfd> sources;
  sources.reserve(descriptors.size());
  for (const int descriptor : descriptors) sources.push_back({descriptor, POLLIN, 0});
  poll(sources.data(), sources.size(), static_cast<int>(absl::ToInt64Milliseconds(longest)));
}

class Inbox {
 public:
  Inbox() = default;
  ~Inbox() { close(bell_); }

  void Post(std::function<void()> step) {
    const std::scoped_lock lock(mutex_);
    steps_.push_back(std::move(step));
    eventfd_write(bell_, 1);
  }

  // Runs the oldest step. False if there is none.
  bool RunOne() {
    std::unique_lock lock(mutex_);
    if (eventfd_t one = 0; eventfd_read(bell_, &one) != 0) return false;
    const std::function<void()> step = std::move(steps_.front());
    steps_.pop_front();
    lock.unlock();
    step();
    return true;
  }

  // Polls as readable while there is a step to run.
  int descriptor() const { return bell_; }

 private:
  const int bell_ = eventfd(0, EFD_SEMAPHORE | EFD_NONBLOCK | EFD_CLOEXEC);
  std::mutex mutex_;
  std::deque<std::function<void()>> steps_;
};

}  // namespace tictactoe::cli
