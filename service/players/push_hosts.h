// Where the server is willing to post. An endpoint comes from a caller, so without this list anyone
// could have the server call into its own network.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace tictactoe::service {

class PushHosts {
 public:
  // Gives the endpoint's origin, or refuses with INVALID_FIELD.
  absl::StatusOr<std::string> Check(const std::string& endpoint) const;

  bool empty() const { return entries_.empty(); }

  // The flag's entries, between commas, are each a host, a host that starts with "*." or an origin.
  friend bool AbslParseFlag(absl::string_view text, PushHosts* hosts, std::string* error);
  friend std::string AbslUnparseFlag(const PushHosts& hosts);

  // Those of the browsers' makers.
  static PushHosts Usual();

 private:
  std::vector<std::string> entries_;
};

// The value of --push_hosts.
PushHosts PushHostsFlag();

}  // namespace tictactoe::service
