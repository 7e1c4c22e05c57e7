// All writing. Changes that queue during one commit share the next, and so share its sync.
#pragma once

#include <deque>

#include "service/store/batch_writer.h"
#include "service/store/context.h"

namespace tictactoe::service {

class Committer {
 public:
  Committer(StoreContext& context, const Database& database);

  // Gives true once the change is durable, and false for a conflict. After STORE_UNAVAILABLE it may
  // or may not have been made. After LIMIT_REACHED it has not.
  Task<absl::StatusOr<bool>> Commit(const Call& call, const Change& change);

  // Runs any other write between two commits, as SqlWorker::Run does.
  template <typename Work>
  Task<std::invoke_result_t<Work, SqlConnection&>> Write(const Call& call, Work work) {
    FairShare::Holding place;
    CO_RETURN_IF_ERROR(StoreContext::Admit(context_.quick_queue, call, place));
    co_return co_await worker(0).Run(call, std::move(work), place.backlog());
  }

  size_t connections() const { return writers_.size(); }
  SqlWorker& worker(size_t connection) { return writers_[connection].worker; }

  // How many commits have ended in an error, and so may or may not have been made.
  int64_t failed_commits() const { return failed_commits_; }
  // When commits began to fail. InfiniteFuture if the last one worked.
  absl::Time failing_since() const;

 private:
  using Queue = BatchQueue<Change, bool>;

  // One connection and its queue. A game always uses the same one.
  struct Writer {
    Writer(Committer& committer, std::shared_ptr<SqlConnection> connection, bool shared);

    SqlWorker worker;
    BatchWriter batches;
    Queue queue;
  };

  absl::Status CommitBatch(Writer& writer, Queue::Batch batch);
  absl::Status RefuseNewGamesPastLimits(SqlConnection& sql, Queue::Batch batch) const;
  // Gives what the callers are to be told.
  absl::Status NoteFailure(const absl::Status& cause);

  StoreContext& context_;
  std::deque<Writer> writers_;
  std::atomic<int64_t> failed_commits_ = 0;
  std::atomic<int64_t> failing_since_micros_ = 0;
};

}  // namespace tictactoe::service
