// All writing. Changes that queue during one commit share the next, and so share its sync.
#pragma once

#include <deque>

#include "service/store/admission.h"
#include "service/store/cache.h"
#include "service/store/connection.h"

namespace tictactoe::service {

class Committer {
 public:
  Committer(const StoreContext& context, const Backend& backend, Admission& admission,
            Cache& cache);

  // Gives true once the change is durable, and false for a conflict. After STORE_UNAVAILABLE it may
  // or may not have been made. Only a new game can get LIMIT_REACHED.
  Task<absl::StatusOr<bool>> Commit(const Call& call, const Change& change);

  // Runs one of the server's own writes between two commits, as Connection::Run does.
  template <typename Query>
  auto Run(const Call& call, Query query) {
    return writers_.front().connection.Run(call, std::move(query));
  }

  // How many commits have ended in an error, and so may or may not have been made.
  int64_t failed_commits() const { return failed_commits_; }
  bool last_commit_failed() const { return last_commit_failed_; }

 private:
  using Queue = BatchQueue<Change, bool>;

  // One connection and its queue. A game always uses the same one.
  struct Writer {
    Writer(Committer& committer, std::shared_ptr<Database> database);

    Connection connection;
    Queue queue;
  };

  absl::Status CommitBatch(Connection& connection, Queue::Batch batch);
  absl::Status RefuseNewGamesPastLimits(Connection& connection, Queue::Batch batch) const;

  const StoreContext& context_;
  Admission& admission_;
  Cache& cache_;
  std::deque<Writer> writers_;
  std::atomic<int64_t> failed_commits_ = 0;
  std::atomic<bool> last_commit_failed_ = false;
};

}  // namespace tictactoe::service
