// One libpq connection that never waits without a time limit, and comes back by itself.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "service/sql/connection.h"
#include "service/sql/libpq_sender.h"

namespace tictactoe::service {

// Each transaction brings its own settings, so that a pooler may stand in between.
class PostgresConnection final : public SqlConnection {
 public:
  // Connects at first use. No error holds the password.
  explicit PostgresConnection(std::string url) : url_(std::move(url)) {}

  absl::StatusOr<std::vector<SqlResult>> Transact(
      Access access, std::span<const SqlStatement> statements) override;
  absl::Status BeginLong(Access access) override;
  absl::Status EndLong() override;
  bool is_postgres() const override { return true; }

  // Returns the payloads of the notifications that have come. If there are none, it waits for
  // `patience` or until the descriptor `interrupt` is readable. It fails if the connection is lost.
  absl::StatusOr<std::vector<std::string>> Receive(std::chrono::milliseconds patience,
                                                   int interrupt);
  // Whether something such as PgBouncer stands in between.
  absl::StatusOr<bool> IsPooled();
  // A LISTEN is lost when this rises.
  int64_t connections_made() const { return connections_made_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Finish {
    void operator()(pg_conn* connection) const;
  };

  absl::Status Connect();
  absl::Status LookForPooler();
  absl::StatusOr<std::vector<SqlResult>> Run(Access access,
                                             std::span<const SqlStatement> statements);
  absl::StatusOr<std::vector<SqlResult>> TransactPart(std::span<const SqlStatement> statements);
  // All up to the end of the flight. The connection outlives only an error that says nothing of it.
  absl::StatusOr<std::vector<SqlResult>> CollectReplies();
  void RollBack();
  bool AwaitResult(Clock::time_point deadline);
  void CollectNotifications();
  absl::Status Drop(const std::string& cause);

  const std::string url_;
  std::unique_ptr<pg_conn, Finish> connection_;
  std::optional<TransactionSender> sender_;  // Made anew with each connection.
  int64_t connections_made_ = 0;
  bool may_add_to_stuck_commits_ = true;
  bool in_long_transaction_ = false;
  bool receiving_ = false;  // Whether Receive has ever been called.
  std::vector<std::string> notifications_;
  absl::Status last_failure_;
  bool write_has_failed_ = false;
  Clock::time_point next_attempt_;
};

}  // namespace tictactoe::service
