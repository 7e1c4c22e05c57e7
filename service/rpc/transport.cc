#include "service/rpc/transport.h"

#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>
#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <cstring>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "absl/synchronization/mutex.h"
#include "service/game/refusal.h"

namespace tictactoe::service {
namespace {

constexpr int kMaxRequestBytes = 64 << 10;
constexpr unsigned kCertificateRefreshSeconds = 1;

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

// gRPC would settle for one of a name's addresses while another server holds the rest.
absl::Status CheckFree(const std::string& address) {
  ASSIGN_OR_RETURN(const Addresses addresses, Resolve(address));
  for (const addrinfo* one = addresses.get(); one != nullptr; one = one->ai_next) {
    const int probe = socket(one->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0) continue;
    const int on = 1;
    setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    const int error = bind(probe, one->ai_addr, one->ai_addrlen) == 0 ? 0 : errno;
    close(probe);
    const bool only_address = addresses->ai_next == nullptr;
    if (error == EADDRINUSE || (error != 0 && only_address))
      return absl::UnavailableError(std::strerror(error));
  }
  return absl::OkStatus();
}

bool WantsTls(const TransportOptions& options) {
  return !options.tls_cert.empty() || !options.tls_key.empty() || !options.tls_client_ca.empty();
}

absl::Status CheckTlsFiles(const TransportOptions& options) {
  if (options.tls_cert.empty() || options.tls_key.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls_cert and --tls_key");
  }
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> tls(SSL_CTX_new(TLS_server_method()),
                                                              SSL_CTX_free);
  SSL_CTX_set_default_passwd_cb(tls.get(), [](char*, int, int, void*) { return 0; });
  const auto failure = [](const std::string& path, const std::string& expected) {
    ERR_clear_error();
    return absl::InvalidArgumentError(
        path + ": " +
        (access(path.c_str(), R_OK) != 0 ? std::strerror(errno) : "expected " + expected));
  };
  if (SSL_CTX_use_certificate_chain_file(tls.get(), options.tls_cert.c_str()) != 1) {
    return failure(options.tls_cert, "a PEM certificate");
  }
  if (SSL_CTX_use_PrivateKey_file(tls.get(), options.tls_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(tls.get()) != 1) {
    return failure(options.tls_key, "the unencrypted PEM key of --tls_cert");
  }
  if (!options.tls_client_ca.empty() &&
      SSL_CTX_load_verify_file(tls.get(), options.tls_client_ca.c_str()) != 1) {
    return failure(options.tls_client_ca, "PEM certificates");
  }
  return absl::OkStatus();
}

std::shared_ptr<grpc::ServerCredentials> Credentials(const TransportOptions& options) {
  namespace tls = grpc::experimental;
  if (!WantsTls(options)) return grpc::InsecureServerCredentials();
  tls::TlsServerCredentialsOptions settings(std::make_shared<tls::FileWatcherCertificateProvider>(
      options.tls_key, options.tls_cert, options.tls_client_ca, kCertificateRefreshSeconds));
  settings.watch_identity_key_cert_pairs();
  if (!options.tls_client_ca.empty()) {
    settings.watch_root_certs();
    settings.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return tls::TlsServerCredentials(settings);
}

}  // namespace

absl::Status CheckTransport(const TransportOptions& options) {
  if (const absl::Status free = CheckFree(options.listen); !free.ok()) {
    return absl::UnavailableError("cannot listen on " + options.listen + ": " +
                                  std::string(free.message()));
  }
  return WantsTls(options) ? CheckTlsFiles(options) : absl::OkStatus();
}

void ConfigureTransport(const TransportOptions& options, grpc::ServerBuilder& builder, int& port) {
  // Debian's Abseil otherwise records the order of every lock that gRPC takes, under one spin lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  builder.AddListeningPort(options.listen, Credentials(options), &port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two servers would share a port.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // No reply is compressed, and the filter that would do it costs every call time and memory.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_COMPRESSION, 0);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  // gRPC allocates for every call that arrives, before we can refuse it and whatever the quota.
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, options.max_calls_per_connection);
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(options.memory_quota_mib << 20).SetMaxThreads(16));

  // Our client pings every 20 s; pings more often than allowed here would earn it a GOAWAY.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  if (options.max_connection_age > absl::ZeroDuration()) {
    // New calls move to a new connection, perhaps on a new replica. Open streams are left to run.
    builder.AddChannelArgument(
        GRPC_ARG_MAX_CONNECTION_AGE_MS,
        static_cast<int>(absl::ToInt64Milliseconds(options.max_connection_age)));
  }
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
