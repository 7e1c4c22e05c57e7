// The secrets that this user holds: small files, for their eyes only, under the XDG state folder.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace tictactoe::cli::keychain {

// What stands for a server in a secret's name. Every address of this machine counts as one.
std::string ServerName(const std::string& server);

// Empty if there is none.
std::string Get(const std::string& name);

// Saves `value` durably unless the name has one already. Returns whichever it has now.
absl::StatusOr<std::string> Keep(const std::string& name, const std::string& value);

std::vector<std::string> NamesStartingWith(const std::string& prefix);
void Forget(const std::string& name);

}  // namespace tictactoe::cli::keychain
