// A Database on any SQL connection. SQLite and PostgreSQL run the same statements, so they cannot
// drift apart; each brings only its schema and its way of running a transaction.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "service/store/database.h"

namespace tictactoe::service {

// NULL, an integer or a blob.
using SqlValue = std::variant<std::monostate, int64_t, std::string>;

struct SqlStatement {
  std::string_view text;  // Outlives the connection. Parameters are $1, $2 and so on.
  std::vector<SqlValue> parameters = {};
};

struct SqlResult {
  std::vector<std::vector<SqlValue>> rows;
  int64_t changed = 0;
};

class SqlConnection {
 public:
  enum Access : uint8_t { kRead, kWrite };

  virtual ~SqlConnection() = default;

  // Runs `statements` in order as one transaction, and returns once it is durable.
  virtual absl::StatusOr<std::vector<SqlResult>> Transact(
      Access access, std::span<const SqlStatement> statements) = 0;

  // Whether transactions can overlap, so that a claim has to pass over the rows that others hold.
  virtual bool has_row_locks() const = 0;
};

std::unique_ptr<Database> SqlDatabase(std::unique_ptr<SqlConnection> connection);

}  // namespace tictactoe::service
