// A database as an operator names it: "memory", "sqlite:PATH" or "postgresql://...".
#pragma once

#include <string>

#include "service/sql/schema.h"

namespace tictactoe::service {

struct StoreAddress {
  enum Kind : uint8_t { kMemory, kSqlite, kPostgres };

  static absl::StatusOr<StoreAddress> Parse(const std::string& text);

  // Makes the database if need be, and migrates it. `writers` is how many connections commit at
  // once, where several can.
  absl::StatusOr<Database> OpenToServe(const Schemas& schemas, int writers = 1) const;
  absl::StatusOr<Database> OpenToRead(Purpose purpose) const;
  // For messages. It leaves out a URL, which can hold a password.
  std::string Name() const;

  Kind kind;
  std::string location;  // The path or the URL.
};

// "cannot `what`: `cause`".
absl::Status Cannot(const std::string& what, const absl::Status& cause);

}  // namespace tictactoe::service
