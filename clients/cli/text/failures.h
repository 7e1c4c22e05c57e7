// A failure, put so that the player knows what to do.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace tictactoe::cli {

// Adds lines to show below the message.
absl::Status WithDetails(absl::Status status, const std::vector<std::string>& lines);

// One or more lines, safe to print, with no newline at the end.
std::string DescribeFailure(const absl::Status& status, const std::string& server);

// A refusal's message, in a player's words where the server's are for programmers.
std::string DescribeRefusal(const absl::Status& refusal);

}  // namespace tictactoe::cli
