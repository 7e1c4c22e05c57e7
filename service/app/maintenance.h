// The commands that work on a store and then exit. Each logs what it has done, and succeeds only if
// its result is whole.
#pragma once

#include <string>

#include "service/sql/address.h"

namespace tictactoe::service {

absl::Status BackUp(const StoreAddress& store, const std::string& file);
// These two go on past damage, name it, and fail at the end.
absl::Status Restore(const StoreAddress& store, const std::string& file);
absl::Status Copy(const StoreAddress& source, const std::string& destination);
absl::Status Check(const StoreAddress& store);

}  // namespace tictactoe::service
