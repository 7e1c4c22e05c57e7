// A Database on any SQL connection. SQLite and PostgreSQL run the same statements, so they cannot
// drift apart; each brings only its schema and its way of running a transaction.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "service/store/database.h"
#include "service/store/encoding.h"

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
  enum Access : uint8_t {
    kRead,                 // Also for whatever changes no game, such as a notification.
    kWrite,                // Refused if this server is not fit to write.
    kWriteWithoutWaiting,  // As kWrite, and waits only a moment for a row that another holds.
  };

  virtual ~SqlConnection() = default;

  // Runs `statements` in order as one transaction, and returns once it is durable. An error
  // is DATA_LOSS if the database is corrupt there, and ABORTED if a lock was not had in time.
  virtual absl::StatusOr<std::vector<SqlResult>> Transact(
      Access access, std::span<const SqlStatement> statements) = 0;

  // Whether transactions can overlap, so that a claim has to pass over the rows that others hold.
  virtual bool has_row_locks() const = 0;
};

// SQLite does not enforce a column's type, so a damaged file can hold any.
inline int64_t IntegerOf(const SqlValue& value) {
  const auto* integer = std::get_if<int64_t>(&value);
  return integer ? *integer : 0;
}

inline std::string_view BlobOf(const SqlValue& value) {
  const auto* blob = std::get_if<std::string>(&value);
  return blob ? *blob : std::string_view();
}

inline GameId IdOf(const SqlValue& value) {
  return GameId::FromBytes(BlobOf(value)).value_or(GameId());
}

// In Unix microseconds. NULL stands for a time that never comes.
inline SqlValue TimeOrNull(absl::Time time) {
  return time == absl::InfiniteFuture() ? SqlValue() : absl::ToUnixMicros(time);
}

// What the row's data must be for a change to apply. Empty if its version is enough.
inline std::string GuessedData(const Change& change) {
  return change.guessed ? EncodeGame(*change.before) : "";
}

std::unique_ptr<Database> SqlDatabase(std::shared_ptr<SqlConnection> connection);

}  // namespace tictactoe::service
