// A queue of coroutines that wait for something which serves many at once, such as a connection.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <span>

#include "absl/container/inlined_vector.h"
#include "proto/glue/status_macros.h"
#include "service/base/call.h"
#include "service/base/loop.h"
#include "service/base/task.h"

namespace tictactoe::service {

// A batch is whatever queued while the last was being served. So there is no timer: under load the
// requests share the cost, and an idle queue makes nobody wait.
template <typename Input, typename Output>
class BatchQueue {
 public:
  struct Request {
    const Input& input;
    std::optional<absl::StatusOr<Output>> result = {};
  };
  using Batch = std::span<Request* const>;

  // Runs on the loop, one batch at a time, and may block. A request that it leaves without a
  // result goes first in the next batch. If it returns an error, all who have no result get that,
  // and so do those queued behind, who would otherwise each wait out the same failure in turn.
  using Server = std::function<absl::Status(Batch batch)>;

  BatchQueue(Loop& loop, size_t max_batch, Server server)
      : loop_(loop), max_batch_(max_batch), server_(std::move(server)) {}

  // If the caller leaves while the request is queued, it is dropped at once. One that is being
  // served runs to its end. A caller who has `backlog` requests waiting already goes that many
  // turns back, so that callers take turns.
  Task<absl::StatusOr<Output>> Submit(const Call& call, const Input& input, int64_t backlog = 0) {
    Waiter waiter(call, input);
    if (Enqueue(waiter, backlog)) loop_.Post([this] { Serve(); });
    const std::stop_callback on_stop(call.stop, Withdrawer{this, &waiter});
    co_await waiter.served.Wait();
    co_return *std::move(waiter.result);
  }

 private:
  struct Waiter : Request {
    Waiter(const Call& call, const Input& input) : Request{input}, call(call) {}

    const Call& call;
    int64_t turn = 0;
    Rendezvous served;
  };

  using Waiters = absl::InlinedVector<Waiter*, 8>;

  struct Withdrawer {
    void operator()() const { queue->Withdraw(*waiter); }
    BatchQueue* queue;
    Waiter* waiter;
  };

  // Returns whether the queue was idle, and so has to be started.
  bool Enqueue(Waiter& waiter, int64_t backlog) {
    const MutexLock lock(mutex_);
    waiter.turn = turn_ + backlog + 1;
    waiting_.insert(std::ranges::upper_bound(waiting_, waiter.turn, {}, &Waiter::turn), &waiter);
    return !std::exchange(busy_, true);
  }

  void Withdraw(Waiter& waiter) {
    {
      const MutexLock lock(mutex_);
      const auto place = std::ranges::find(waiting_, &waiter);
      if (place == waiting_.end()) return;
      waiting_.erase(place);
    }
    waiter.result = waiter.call.CheckWanted(loop_.clock());
    waiter.served.Finish();
  }

  // Moves up to `most` waiters from the queue to `taken`.
  void Take(size_t most, Waiters& taken) {
    const MutexLock lock(mutex_);
    for (size_t i = 0; i < most && !waiting_.empty(); ++i) {
      turn_ = waiting_.front()->turn;
      taken.push_back(waiting_.front());
      waiting_.pop_front();
    }
  }

  // Moves the waiters with no result back to the queue, and returns whether it has work left.
  bool PutBackUnserved(Waiters& taken) {
    const auto unserved = [](const Waiter* waiter) { return !waiter->result; };
    const MutexLock lock(mutex_);
    for (auto waiter = taken.rbegin(); waiter != taken.rend(); ++waiter) {
      if (unserved(*waiter)) waiting_.push_front(*waiter);
    }
    taken.erase(std::remove_if(taken.begin(), taken.end(), unserved), taken.end());
    busy_ = !waiting_.empty();
    return busy_;
  }

  void Serve() {
    Waiters taken;
    Take(max_batch_, taken);
    absl::InlinedVector<Request*, 8> batch;
    for (Waiter* waiter : taken) {
      if (absl::Status gone = waiter->call.CheckWanted(loop_.clock()); !gone.ok()) {
        waiter->result = std::move(gone);
      } else {
        batch.push_back(waiter);
      }
    }

    const absl::Status status = batch.empty() ? absl::OkStatus() : server_(batch);
    if (!status.ok()) {
      Take(SIZE_MAX, taken);
      for (Waiter* waiter : taken) {
        if (!waiter->result) waiter->result = status;
      }
    }

    if (PutBackUnserved(taken)) loop_.Post([this] { Serve(); });
    for (Waiter* waiter : taken) waiter->served.Finish();
  }

  Loop& loop_;
  const size_t max_batch_;
  const Server server_;
  Mutex mutex_;
  std::deque<Waiter*> waiting_ ABSL_GUARDED_BY(mutex_);
  int64_t turn_ ABSL_GUARDED_BY(mutex_) = 0;   // Of the last request taken.
  bool busy_ ABSL_GUARDED_BY(mutex_) = false;  // Whether a batch is posted or being served.
};

}  // namespace tictactoe::service
