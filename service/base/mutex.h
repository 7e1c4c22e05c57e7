// std::mutex with the annotations that let Clang check ABSL_GUARDED_BY. absl::Mutex has them too,
// but ThreadSanitizer cannot see into a packaged Abseil, and would report races that are not there.
#pragma once

#include <condition_variable>
#include <mutex>

#include "absl/base/thread_annotations.h"
#include "service/base/clock.h"

namespace tictactoe::service {

class ABSL_LOCKABLE Mutex {
 public:
  void Lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { mutex_.lock(); }
  void Unlock() ABSL_UNLOCK_FUNCTION() { mutex_.unlock(); }

  // Releases the lock until `condition` is notified or `until` has come. It may return early.
  void Wait(std::condition_variable& condition, SteadyTime until)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(this) {
    std::unique_lock lock(mutex_, std::adopt_lock);
    if (until == kNever) {
      condition.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions): the caller loops.
    } else {
      condition.wait_until(lock, until);
    }
    lock.release();
  }

 private:
  std::mutex mutex_;
};

class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : mutex_(mutex) {
    mutex_.Lock();
  }
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;
  ~MutexLock() ABSL_UNLOCK_FUNCTION() { mutex_.Unlock(); }

 private:
  Mutex& mutex_;
};

}  // namespace tictactoe::service
