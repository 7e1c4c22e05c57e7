// The one seam between the server and a database. SQLite and PostgreSQL run the same statements, so
// they cannot drift apart; each brings only its way of running a transaction.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/time/time.h"
#include "proto/glue/status_macros.h"

namespace tictactoe::service {

// NULL, an integer or a blob. A column is a bigint or a bytea.
using SqlValue = std::variant<std::monostate, int64_t, std::string>;
using SqlRow = std::vector<SqlValue>;
using SqlRows = std::vector<SqlRow>;

struct SqlStatement {
  enum Kind : uint8_t {
    kPlain,
    // An INSERT, UPDATE or DELETE. Until the next condition, the SQL function condition_held() says
    // whether it met a row. So a transaction can be sent whole, and yet branch.
    kCondition,
    kStartOfConditions,  // Has no text, and makes condition_held() true.
    kScript,             // Several statements, each ending in a semicolon, with no parameters.
  };

  std::string text;  // Parameters are $1, $2 and so on.
  std::vector<SqlValue> parameters = {};
  Kind kind = kPlain;
};
using SqlStatements = std::vector<SqlStatement>;

struct SqlResult {
  SqlRows rows;
  int64_t changed = 0;
};

// For one thread at a time. Every call blocks, and sees each commit that ended before it began. An
// error's message is for the operator.
class SqlConnection {
 public:
  enum Access : uint8_t {
    kRead,                 // Also for whatever stores nothing, such as a notification.
    kWrite,                // Refused if this server is not fit to write.
    kWriteWithoutWaiting,  // As kWrite, and waits only a moment for a row that another holds.
  };

  virtual ~SqlConnection() = default;

  // Runs `statements` in order as one transaction, and returns once it is durable. An error
  // is DATA_LOSS if the database is corrupt there, and ABORTED if a lock was not had in time.
  virtual absl::StatusOr<std::vector<SqlResult>> Transact(
      Access access, std::span<const SqlStatement> statements) = 0;

  // For maintenance. Between these two, each Transact is part of one transaction, which has no time
  // limit. With kRead it sees the database as of one moment. Without its EndLong, nothing is kept.
  virtual absl::Status BeginLong(Access access) = 0;
  virtual absl::Status EndLong() = 0;

  // Only PostgreSQL's transactions overlap, and so lock rows.
  virtual bool is_postgres() const = 0;
  // False when the disk is so nearly full that nothing new should be begun.
  virtual bool HasRoom() { return true; }
  // Makes sure that what has been deleted is in none of the database's files, where that is in our
  // hands. Gives false if a reader is in the way.
  virtual absl::StatusOr<bool> Scrub() { return true; }

  absl::StatusOr<SqlRows> Query(const SqlStatement& statement) {
    ASSIGN_OR_RETURN(auto results, Transact(kRead, {&statement, 1}));
    return std::move(results[0].rows);
  }
  absl::StatusOr<SqlResult> Write(const SqlStatement& statement) {
    ASSIGN_OR_RETURN(auto results, Transact(kWrite, {&statement, 1}));
    return std::move(results[0]);
  }
  // Ends a SELECT that is to pass over the rows which other transactions hold.
  std::string skip_locked() const { return is_postgres() ? " FOR UPDATE SKIP LOCKED" : ""; }
};

// Connections to one database.
struct Database {
  std::vector<std::shared_ptr<SqlConnection>> writers;  // As many as can usefully commit at once.
  std::shared_ptr<SqlConnection> reader;                // For short queries.
  std::shared_ptr<SqlConnection> slow_reader;
  bool shared = false;  // Whether other servers may write to it too.
};

// What a database is opened for.
enum class Purpose : uint8_t {
  kServe,
  kInspect,  // To read it, perhaps beside a server. Nothing is changed.
  kSalvage,  // The same, but with no server beside.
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

// Times are stored in Unix microseconds. NULL stands for a time that never comes.
inline SqlValue TimeOrNull(absl::Time time) {
  return time == absl::InfiniteFuture() ? SqlValue() : absl::ToUnixMicros(time);
}

inline absl::Time TimeOf(const SqlValue& value) {
  return value == SqlValue() ? absl::InfiniteFuture() : absl::FromUnixMicros(IntegerOf(value));
}

// "$3, $4" for two parameters from the third.
inline std::string Placeholders(size_t count, size_t first = 1) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += (i == 0 ? "$" : ", $") + std::to_string(first + i);
  return text;
}

}  // namespace tictactoe::service
