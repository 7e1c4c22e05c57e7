#include "clients/src/channel.h"

#include <arpa/inet.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "clients/tls/tls_provider.h"

namespace tictactoe::client {
namespace {

std::shared_ptr<grpc::ChannelCredentials> Credentials(const Options& options,
                                                      const std::optional<TlsFiles>& files) {
  if (!files) return options.tls ? grpc::SslCredentials({}) : grpc::InsecureChannelCredentials();
  grpc::experimental::TlsChannelCredentialsOptions settings;
  settings.set_certificate_provider(NewProvider(*files));
  if (!options.tls_ca.empty()) settings.watch_root_certs();
  if (!options.tls_cert.empty()) settings.watch_identity_key_cert_pairs();
  return grpc::experimental::TlsCredentials(settings);
}

// gRPC would abort on each of these, or wait for ever.
absl::Status CheckOptions(const Options& options, std::optional<TlsFiles>& files) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return absl::InvalidArgumentError("A client certificate needs both tls_cert and tls_key.");
  }
  if (!std::ranges::all_of(options.api_key, [](char c) { return c > ' ' && c <= '~'; })) {
    return absl::InvalidArgumentError("An API key is printable ASCII without spaces.");
  }
  if (options.tls_ca.empty() && options.tls_cert.empty()) return absl::OkStatus();
  const absl::Status status =
      files.emplace(options.tls_cert, options.tls_key, options.tls_ca).Reread();
  if (status.ok()) return absl::OkStatus();
  files.reset();
  return absl::InvalidArgumentError("Cannot read " + std::string(status.message()) + ".");
}

std::shared_ptr<grpc::Channel> OpenChannel(const Options& options,
                                           const std::optional<TlsFiles>& files) {
  grpc::ChannelArguments arguments;
  // A proxy's loopback is not this machine's.
  if (IsLoopback(options.server)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // Finds a dead connection under a quiet watch. The server allows a ping every 10 s.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return grpc::CreateCustomChannel(options.server, Credentials(options, files), arguments);
}

// A name that only begins like a loopback address can be anybody's.
bool IsLoopbackAddress(absl::string_view address) {
  const size_t host_end =
      absl::StartsWith(address, "[") ? address.find(']') + 1 : address.find(':');
  const std::string host(address.substr(0, host_end));
  const absl::string_view port = absl::StripPrefix(address.substr(host.size()), ":");
  if (port.find_first_not_of("0123456789") != absl::string_view::npos) return false;
  in_addr ipv4 = {};
  if (inet_pton(AF_INET, host.c_str(), &ipv4) == 1)
    return ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

}  // namespace

bool IsLoopback(std::string_view server) {
  absl::string_view addresses(server.data(), server.size());
  for (const char* scheme : {"dns:///", "dns:", "ipv4:", "ipv6:"}) {
    if (absl::ConsumePrefix(&addresses, scheme)) break;
  }
  const std::vector<absl::string_view> all = absl::StrSplit(addresses, ',');
  return std::ranges::all_of(all, IsLoopbackAddress);
}

Channel::Channel(const Options& options)
    : options_(options),
      status_(CheckOptions(options, tls_files_)),
      channel_(OpenChannel(status_.ok() ? options : Options(), tls_files_)) {}

void Channel::Prepare(grpc::ClientContext& context) {
  if (!options_.api_key.empty()) context.AddMetadata("authorization", "Bearer " + options_.api_key);
  if (!tls_files_) return;
  const std::scoped_lock lock(tls_mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_tls_reading_) return;
  next_tls_reading_ = now + std::chrono::seconds(1);
  tls_files_->Reread().IgnoreError();  // If they are unfit for now, the last good ones stay.
}

}  // namespace tictactoe::client
