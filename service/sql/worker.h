// One connection and its thread, for callers that must not block.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "service/base/batch_queue.h"
#include "service/sql/connection.h"

namespace tictactoe::service {

class SqlWorker {
 public:
  // Takes an error's cause, which is for the operator, and gives what the caller is to be told.
  using Reporter = std::function<absl::Status(const absl::Status& cause)>;

  SqlWorker(Loop& loop, std::shared_ptr<SqlConnection> connection, Reporter report)
      : loop_(loop),
        connection_(std::move(connection)),
        report_(std::move(report)),
        queue_(loop, 1, std::bind_front(&SqlWorker::RunOne, this)) {}

  // Runs `work`, which takes the SqlConnection and returns a Status or a StatusOr, when its turn
  // comes. `backlog` is as for a BatchQueue.
  template <typename Work>
  Task<std::invoke_result_t<Work, SqlConnection&>> Run(const Call& call, Work work,
                                                       int64_t backlog = 0) {
    std::invoke_result_t<Work, SqlConnection&> result;
    const Erased erased = [&](SqlConnection& sql) { result = work(sql); };
    const absl::StatusOr<std::monostate> ran = co_await queue_.Submit(call, erased, backlog);
    if (!ran.ok()) co_return ran.status();
    if (!result.ok()) co_return report_(StatusOf(result));
    co_return result;
  }

  // Use the connection only from a job on the loop.
  SqlConnection& connection() const { return *connection_; }
  Loop& loop() const { return loop_; }

 private:
  using Erased = std::function<void(SqlConnection&)>;
  using Queue = BatchQueue<Erased, std::monostate>;

  static absl::Status StatusOf(const absl::Status& status) { return status; }
  template <typename T>
  static absl::Status StatusOf(const absl::StatusOr<T>& result) {
    return result.status();
  }

  absl::Status RunOne(Queue::Batch batch) const {
    batch.front()->input(*connection_);
    batch.front()->result = std::monostate();
    return absl::OkStatus();
  }

  Loop& loop_;
  const std::shared_ptr<SqlConnection> connection_;
  const Reporter report_;
  Queue queue_;
};

}  // namespace tictactoe::service
