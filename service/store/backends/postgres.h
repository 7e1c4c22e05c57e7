#pragma once

#include <string>

#include "service/store/database.h"

namespace tictactoe::service {

// Connects, and brings the tables up to date. Any number of replicas may do so at once.
absl::StatusOr<Backend> OpenPostgres(const std::string& url, int writers,
                                     Purpose purpose = Purpose::kServe);

}  // namespace tictactoe::service
