// IP addresses as text, and which of them are proxies.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tictactoe::service {

// Either family. IPv4 is held as IPv6 maps it, so that one address has one form.
struct IpAddress {
  static std::optional<IpAddress> Parse(std::string_view text);
  std::string ToString() const;

  std::array<uint8_t, 16> bytes = {};
};

// What counts as one peer: an IPv4 address, or the /64 of an IPv6 one, which is what one household
// or machine is given. Other text stays as it is.
std::string NetworkOf(const std::string& address);
// The IP address at the other end of a connected socket.
std::string PeerOf(int socket);

// "example.org" from "example.org:80", and "::1" from "[::1]:80". The port may be absent.
std::string_view HostOf(std::string_view host_and_port);

// The proxies whose word on a caller's address is taken.
class TrustedProxies {
 public:
  // Each is an address, or a range such as 10.0.0.0/8.
  static absl::StatusOr<TrustedProxies> Parse(const std::vector<std::string>& ranges);

  bool empty() const { return ranges_.empty(); }
  bool Contains(const IpAddress& address) const;
  // The nearest address that is not a proxy's, going back from `peer` through `forwarded_for`,
  // which is the X-Forwarded-For header. What lies beyond that was written by the caller, and is
  // ignored.
  std::string Resolve(const std::string& peer, std::string_view forwarded_for) const;

 private:
  struct Range {
    IpAddress first;
    int bits;
  };

  std::vector<Range> ranges_;
};

}  // namespace tictactoe::service
