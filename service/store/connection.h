// One Database, for callers that must not block.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "service/base/batch_queue.h"
#include "service/store/database.h"

namespace tictactoe::service {

// What the store reports. Both run on the store's threads, and must not block.
struct StoreObserver {
  std::function<void(size_t changes, absl::Duration took)> on_commit = [](size_t, absl::Duration) {
  };
  // `cause` is for the operator, and is never shown to a caller unless it is a refusal, such as
  // GAME_DAMAGED.
  std::function<void(const absl::Status& cause)> on_failure = [](const absl::Status&) {};
};

// What all of a store's connections share.
struct StoreContext {
  const Clock& clock;
  std::function<Executor&()> new_executor;  // Says where the next connection is to run.
  StoreObserver observer;
};

class Connection {
 public:
  Connection(const StoreContext& context, std::shared_ptr<Database> database)
      : context_(context),
        database_(std::move(database)),
        executor_(context.new_executor()),
        jobs_(context.clock, executor_, 1, std::bind_front(&Connection::RunJob, this)) {}

  // Runs `query`, which takes the Database and returns a StatusOr, when its turn comes.
  template <typename Query>
  Task<std::invoke_result_t<Query, Database&>> Run(const Call& call, Query query) {
    std::invoke_result_t<Query, Database&> result;
    const Job job = [&](Database& database) { result = query(database); };
    const absl::StatusOr<std::monostate> ran = co_await jobs_.Submit(call, job);
    if (!ran.ok()) co_return ran.status();
    if (!result.ok()) co_return Report(result.status());
    co_return result;
  }

  // Gives a backend's error to the observer, and returns what the caller is to be told.
  absl::Status Report(const absl::Status& cause) const {
    const bool is_an_answer = absl::IsNotFound(cause) || absl::IsOutOfRange(cause);
    if (!is_an_answer) context_.observer.on_failure(cause);
    if (!ReasonName(cause).empty()) return cause;
    return Refuse(
        Reason::kStoreUnavailable,
        "The store is unavailable, and a change may or may not have been made. Repeat the call.");
  }

  // Use the database only from a job on the executor.
  Database& database() const { return *database_; }
  Executor& executor() const { return executor_; }

 private:
  using Job = std::function<void(Database&)>;
  using Jobs = BatchQueue<Job, std::monostate>;

  absl::Status RunJob(Jobs::Batch batch) const {
    batch.front()->input(*database_);
    batch.front()->result = std::monostate();
    return absl::OkStatus();
  }

  const StoreContext& context_;
  const std::shared_ptr<Database> database_;
  Executor& executor_;
  Jobs jobs_;
};

}  // namespace tictactoe::service
