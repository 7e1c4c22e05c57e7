#include "service/net/sockets.h"

#include <netdb.h>

#include <climits>
#include <cstring>
#include <memory>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "proto/glue/status_macros.h"

namespace tictactoe::service {
namespace {

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

absl::StatusOr<Addresses> Resolve(const std::string& address) {
  const size_t colon = address.rfind(':');
  int port = 0;
  if (colon == std::string::npos || colon == 0 ||
      !absl::SimpleAtoi(address.substr(colon + 1), &port) || port < 0 || port > 65535) {
    return absl::InvalidArgumentError("expected HOST:PORT, with a port up to 65535");
  }
  const std::string host(
      absl::StripSuffix(absl::StripPrefix(absl::string_view(address).substr(0, colon), "["), "]"));
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
    return absl::InvalidArgumentError(gai_strerror(error));
  }
  return Addresses(found, freeaddrinfo);
}

// The port is in the same place for both families.
in_port_t& PortOf(sockaddr* address) { return reinterpret_cast<sockaddr_in*>(address)->sin_port; }

// Returns the error number, or 0.
int AddSocket(addrinfo& address, Sockets& sockets) {
  Descriptor socket(::socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!socket.ok()) return errno;
  const int on = 1;
  const int off = 0;
  setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  setsockopt(socket.get(), IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof(off));
  if (sockets.port != 0) PortOf(address.ai_addr) = htons(sockets.port);
  if (bind(socket.get(), address.ai_addr, address.ai_addrlen) != 0 ||
      listen(socket.get(), INT_MAX) != 0 ||
      getsockname(socket.get(), address.ai_addr, &address.ai_addrlen) != 0) {
    return errno;
  }
  sockets.port = ntohs(PortOf(address.ai_addr));
  sockets.descriptors.push_back(std::move(socket));
  return 0;
}

absl::StatusOr<Sockets> ListenOnEachAddress(const std::string& address) {
  ASSIGN_OR_RETURN(const Addresses addresses, Resolve(address));
  Sockets sockets;
  std::set<std::string> seen;  // A hosts file can list one address twice.
  int error = 0;
  for (addrinfo* one = addresses.get(); one != nullptr && error != EADDRINUSE; one = one->ai_next) {
    const bool is_new = seen.emplace(reinterpret_cast<char*>(one->ai_addr), one->ai_addrlen).second;
    if (is_new) error = AddSocket(*one, sockets);
  }
  // Some of a name's addresses may not be on this machine, but none may be another server's.
  if (error == EADDRINUSE || sockets.descriptors.empty()) {
    return absl::UnavailableError(std::strerror(error));
  }
  return sockets;
}

}  // namespace

absl::StatusOr<Sockets> Listen(const std::string& address) {
  const std::string port = address.substr(address.rfind(':') + 1);
  const bool both = address == "[::]:" + port || address == "0.0.0.0:" + port;
  if (!both) return ListenOnEachAddress(address);
  const bool has_ipv6 = Descriptor(socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0)).ok();
  return ListenOnEachAddress((has_ipv6 ? "[::]:" : "0.0.0.0:") + port);
}

bool IsLoopback(const std::string& address) {
  const absl::StatusOr<Addresses> addresses = Resolve(address);
  if (!addresses.ok()) return false;
  for (const addrinfo* one = addresses->get(); one != nullptr; one = one->ai_next) {
    const bool local =
        one->ai_family == AF_INET
            ? ntohl(reinterpret_cast<sockaddr_in*>(one->ai_addr)->sin_addr.s_addr) >> 24 ==
                  IN_LOOPBACKNET
            : IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<sockaddr_in6*>(one->ai_addr)->sin6_addr);
    if (!local) return false;
  }
  return true;
}

}  // namespace tictactoe::service
