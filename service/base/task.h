// Task<T>, the server's one coroutine type.
//
// A task starts when it is awaited, and goes on on whichever thread ends its wait, so it must not
// block, and must not hold a lock across co_await. Reference parameters are safe in a task that is
// awaited at once; one that is spawned or detached takes its arguments by value.
//
// Give a name to each lambda and braced value before passing it within a co_await expression. g++
// 12 can destroy such a temporary twice.
#pragma once

#include <atomic>
#include <coroutine>
#include <cstdint>
#include <exception>
#include <future>
#include <optional>
#include <type_traits>
#include <utility>

namespace tictactoe::service {

// Joins a waiting coroutine to the end of its operation, in either order and on any threads. If the
// operation ends first, the coroutine never suspends, so a loop of such waits uses no stack.
class Rendezvous {
 public:
  // The result for await_suspend. The coroutine may be gone once this has returned true.
  bool Suspend(std::coroutine_handle<> waiter) {
    waiter_ = waiter;
    return !one_has_come_.exchange(true, std::memory_order_acq_rel);
  }

  // Resumes the coroutine on this thread, if it is waiting. This object may be gone afterwards.
  void Finish() {
    if (one_has_come_.exchange(true, std::memory_order_acq_rel)) waiter_.resume();
  }

  // To be awaited once, after starting the operation.
  auto Wait() {
    struct Awaiter : std::suspend_always {
      bool await_suspend(std::coroutine_handle<> waiter) { return self->Suspend(waiter); }
      Rendezvous* self;
    };
    return Awaiter{{}, this};
  }

 private:
  std::coroutine_handle<> waiter_;
  std::atomic<bool> one_has_come_ = false;
};

namespace task_internal {

template <typename T>
struct Result {
  void return_value(T result) { value.emplace(std::move(result)); }
  T Take() { return *std::move(value); }

  std::optional<T> value;
};

template <>
struct Result<void> {
  void return_void() {}
  void Take() {}
};

}  // namespace task_internal

template <typename T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type : task_internal::Result<T> {
    struct End : std::suspend_always {
      // A coroutine that does not suspend at its end frees itself.
      bool await_ready() const noexcept { return detached; }
      void await_suspend(Handle self) const noexcept { self.promise().end.Finish(); }
      bool detached;
    };

    // Without this, the promise would be an aggregate, made from the coroutine's arguments.
    promise_type() = default;

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    End final_suspend() noexcept { return {{}, detached}; }
    void unhandled_exception() { std::terminate(); }

    Rendezvous end;
    bool detached = false;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // Starts the task with nobody to wait for it, and returns at its first suspension.
  void Detach() && {
    static_assert(std::is_void_v<T>, "The result would be lost.");
    handle_.promise().detached = true;
    std::exchange(handle_, nullptr).resume();
  }

  bool await_ready() const { return false; }
  bool await_suspend(std::coroutine_handle<> waiter) {
    handle_.resume();
    return handle_.promise().end.Suspend(waiter);
  }
  T await_resume() { return handle_.promise().Take(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// Runs tasks side by side. Any thread may spawn one, until Join has ended.
class TaskGroup {
 public:
  void Spawn(Task<> task) {
    ++unfinished_;
    Run(std::move(task)).Detach();
  }

  // The task's answer is put in `result`, which must last until Join has ended.
  template <typename T>
  void Spawn(Task<T> task, T& result) {
    Spawn(AnswerInto(std::move(task), result));
  }

  // Ends when every task has. Await it once, before the group is destroyed.
  Task<> Join() {
    FinishOne();
    co_await all_finished_.Wait();
  }

 private:
  template <typename T>
  static Task<> AnswerInto(Task<T> task, T& result) {
    result = co_await task;
  }

  Task<> Run(Task<> task) {
    {
      Task<> running = std::move(task);  // Its arguments are destroyed before Join can end.
      co_await running;
    }
    FinishOne();
  }

  void FinishOne() {
    if (--unfinished_ == 0) all_finished_.Finish();
  }

  std::atomic<int64_t> unfinished_ = 1;  // Join counts as one, so that this reaches 0 only once.
  Rendezvous all_finished_;
};

namespace task_internal {

template <typename T>
Task<> Fulfil(Task<T> task, std::promise<T> promise) {
  if constexpr (std::is_void_v<T>) {
    co_await task;
    promise.set_value();
  } else {
    T result = co_await task;
    promise.set_value(std::move(result));
  }
}

}  // namespace task_internal

// Starts `task`, for a thread that may block on its result: the main thread, or a test's.
template <typename T>
std::future<T> Launch(Task<T> task) {
  std::promise<T> promise;
  std::future<T> result = promise.get_future();
  task_internal::Fulfil(std::move(task), std::move(promise)).Detach();
  return result;
}

}  // namespace tictactoe::service
