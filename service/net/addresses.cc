#include "service/net/addresses.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/numbers.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {
namespace {

constexpr std::array<uint8_t, 12> kIpv4Prefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

bool BitAt(const IpAddress& address, int bit) {
  return (address.bytes[bit / 8] >> (7 - bit % 8) & 1) != 0;
}

}  // namespace

std::optional<IpAddress> IpAddress::Parse(std::string_view text) {
  const std::string terminated(text);
  IpAddress address;
  if (inet_pton(AF_INET, terminated.c_str(), &address.bytes[kIpv4Prefix.size()]) == 1) {
    std::ranges::copy(kIpv4Prefix, address.bytes.begin());
    return address;
  }
  if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1) return address;
  return std::nullopt;
}

std::string IpAddress::ToString() const {
  std::array<char, INET6_ADDRSTRLEN> text = {};
  if (std::equal(kIpv4Prefix.begin(), kIpv4Prefix.end(), bytes.begin())) {
    return inet_ntop(AF_INET, &bytes[kIpv4Prefix.size()], text.data(), text.size());
  }
  return inet_ntop(AF_INET6, bytes.data(), text.data(), text.size());
}

std::string NetworkOf(const std::string& address) {
  if (address.find(':') == std::string::npos) return address;
  std::optional<IpAddress> parsed = IpAddress::Parse(address.substr(0, address.find('%')));
  if (!parsed) return address;
  if (!std::equal(kIpv4Prefix.begin(), kIpv4Prefix.end(), parsed->bytes.begin())) {
    std::fill(parsed->bytes.begin() + 8, parsed->bytes.end(), 0);
  }
  return parsed->ToString();
}

std::string PeerOf(int socket) {
  sockaddr_in6 peer = {};
  socklen_t size = sizeof(peer);
  getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size);
  IpAddress address;
  if (peer.sin6_family == AF_INET6) {
    std::memcpy(address.bytes.data(), &peer.sin6_addr, address.bytes.size());
  } else {
    std::ranges::copy(kIpv4Prefix, address.bytes.begin());
    std::memcpy(&address.bytes[kIpv4Prefix.size()], &reinterpret_cast<sockaddr_in&>(peer).sin_addr,
                4);
  }
  return address.ToString();
}

std::string_view HostOf(std::string_view host_and_port) {
  if (host_and_port.starts_with('[')) return host_and_port.substr(1, host_and_port.find(']') - 1);
  const bool bare_ipv6 = std::ranges::count(host_and_port, ':') > 1;
  return bare_ipv6 ? host_and_port : host_and_port.substr(0, host_and_port.find(':'));
}

absl::StatusOr<TrustedProxies> TrustedProxies::Parse(const std::vector<std::string>& ranges) {
  TrustedProxies proxies;
  for (const std::string& range : ranges) {
    const size_t slash = range.find('/');
    const std::optional<IpAddress> first = IpAddress::Parse(Trim(range.substr(0, slash)));
    const int width = range.find(':') == std::string::npos ? 32 : 128;
    int bits = width;
    const bool read =
        slash == std::string::npos || absl::SimpleAtoi(range.substr(slash + 1), &bits);
    if (!first || !read || bits < 0 || bits > width) {
      return absl::InvalidArgumentError(
          "--trusted_proxies takes addresses, or ranges such as 10.0.0.0/8, and not " + range);
    }
    proxies.ranges_.push_back({*first, bits + 128 - width});
  }
  return proxies;
}

std::string TrustedProxies::Resolve(const std::string& peer, std::string_view forwarded_for) const {
  std::optional<IpAddress> address = IpAddress::Parse(peer);
  if (!address) return peer;
  while (Contains(*address) && !forwarded_for.empty()) {
    const size_t comma = forwarded_for.rfind(',');
    const auto earlier = IpAddress::Parse(HostOf(Trim(forwarded_for.substr(comma + 1))));
    if (!earlier) break;
    address = earlier;
    forwarded_for = forwarded_for.substr(0, comma == std::string_view::npos ? 0 : comma);
  }
  return address->ToString();
}

bool TrustedProxies::Contains(const IpAddress& address) const {
  return std::ranges::any_of(ranges_, [&](const Range& range) {
    for (int bit = 0; bit < range.bits; ++bit) {
      if (BitAt(address, bit) != BitAt(range.first, bit)) return false;
    }
    return true;
  });
}

}  // namespace tictactoe::service
