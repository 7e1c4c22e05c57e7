#include "service/rpc/transport.h"

#include <grpcpp/resource_quota.h>
#include <grpcpp/server_builder.h>

#include "absl/synchronization/mutex.h"

namespace tictactoe::service {
namespace {

constexpr int kMaxRequestBytes = 64 << 10;
constexpr absl::Duration kLongestHandshake = absl::Seconds(10);

int Milliseconds(absl::Duration span) { return static_cast<int>(absl::ToInt64Milliseconds(span)); }

}  // namespace

void ConfigureTransport(const TransportOptions& options, grpc::ServerBuilder& builder) {
  // Debian's Abseil otherwise records the order of every lock that gRPC takes, under one spin lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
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
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  if (options.max_connection_age > absl::ZeroDuration()) {
    // New calls move to a new connection, perhaps on a new replica. Open streams are left to run.
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               Milliseconds(options.max_connection_age));
  }
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS,
                             Milliseconds(options.max_connection_idle));
  builder.AddChannelArgument(
      GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
      Milliseconds(std::min(options.max_connection_idle, kLongestHandshake)));
}

}  // namespace tictactoe::service
