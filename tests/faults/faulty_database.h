// A Database that misbehaves when it is told to: the seam for faults above any backend.
#pragma once

#include <functional>

#include "service/store/database.h"

namespace tictactoe::testing {

// Says what befalls each operation. Both run on the operation's thread, and may take their time.
struct DatabaseFaults {
  enum Access : uint8_t { kRead, kWrite };

  // An error here fails the operation, which is not made.
  std::function<absl::Status(Access)> before = [](Access) { return absl::OkStatus(); };
  // An error here takes the place of the answer, although the operation was made.
  std::function<absl::Status(Access)> after = [](Access) { return absl::OkStatus(); };
  // Whether a change is held back, and what its commit then says of it.
  std::function<std::optional<bool>(const service::Change&)> withhold = [](const service::Change&) {
    return std::nullopt;
  };
};

// The same connections, each subject to `faults`.
service::Backend WithFaults(const service::Backend& backend, const DatabaseFaults& faults);

}  // namespace tictactoe::testing
