// A store as an operator names it: "memory", "sqlite:PATH" or "postgresql://...".
#pragma once

#include <string>

#include "service/store/database.h"

namespace tictactoe::service {

struct StoreAddress {
  enum Kind : uint8_t { kMemory, kSqlite, kPostgres };

  static absl::StatusOr<StoreAddress> Parse(const std::string& text);

  // `connections` is how many commit at once, where the backend lets several.
  absl::StatusOr<Backend> Open(int connections, Purpose purpose = Purpose::kServe) const;
  // For messages. It leaves out a URL, which can hold a password.
  std::string Name() const;

  Kind kind;
  std::string location;  // The path or the URL.
};

// "cannot `what`: `cause`".
absl::Status Cannot(const std::string& what, const absl::Status& cause);

}  // namespace tictactoe::service
