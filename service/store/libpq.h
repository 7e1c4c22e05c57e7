// One libpq connection that never waits without a time limit, and comes back by itself.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "service/store/sql.h"

struct pg_conn;

namespace tictactoe::service {

// It keeps no state on the server between transactions, so that a pooler may stand in between.
class PostgresConnection final : public SqlConnection {
 public:
  // Connects at first use. No error holds the password.
  explicit PostgresConnection(std::string url) : url_(std::move(url)) {}

  absl::StatusOr<std::vector<SqlResult>> Transact(
      Access access, std::span<const SqlStatement> statements) override;
  bool has_row_locks() const override { return true; }

  // Waits up to `patience` for notifications, and returns their payloads. It fails once the
  // connection that ran LISTEN is lost.
  absl::StatusOr<std::vector<std::string>> Receive(std::chrono::milliseconds patience);

 private:
  using Clock = std::chrono::steady_clock;
  struct Finish {
    void operator()(pg_conn* connection) const;
  };

  absl::Status Connect();
  bool Send(std::span<const SqlStatement> statements);
  absl::StatusOr<std::vector<SqlResult>> Collect(std::span<const SqlStatement> statements);
  bool AwaitResult(Clock::time_point deadline);
  std::vector<std::string> TakeNotifications();
  absl::Status Drop(const std::string& cause);

  const std::string url_;
  std::unique_ptr<pg_conn, Finish> connection_;
  absl::Status last_failure_;
  Clock::time_point next_attempt_;
};

}  // namespace tictactoe::service
