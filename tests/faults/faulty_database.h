// Connections that misbehave when they are told to: the seam for faults under the real statements.
#pragma once

#include <functional>

#include "service/sql/connection.h"

namespace tictactoe::testing {

// Says what befalls each transaction. These run on its thread, and may take their time.
struct DatabaseFaults {
  enum Access : uint8_t {
    kRead,
    kWrite,
    kWriteOfGames,  // One that makes, changes or removes a game.
  };

  // An error here fails the transaction, which is not made.
  std::function<absl::Status(Access)> before = [](Access) { return absl::OkStatus(); };
  // An error here takes the place of the answer, although the transaction was made.
  std::function<absl::Status(Access)> after = [](Access) { return absl::OkStatus(); };
  // May alter each statement that changes or removes a game. Its first parameters are the id and
  // the version that it expects.
  std::function<void(service::SqlStatement&)> rewrite = [](service::SqlStatement&) {};
  // Each text is replaced by its other, in every statement.
  std::vector<std::pair<std::string, std::string>> edits = {};
};

// The same connections, each subject to `faults`.
service::Database WithFaults(const service::Database& database, const DatabaseFaults& faults);

}  // namespace tictactoe::testing
