// WatchGame: joins a Cursor to a gRPC stream.
#pragma once

#include <grpcpp/support/byte_buffer.h>

#include <array>
#include <mutex>

#include "service/play/core.h"
#include "service/rpc/method.h"

namespace tictactoe::service {

// The streams carry bytes rather than messages, so that a version is serialised once for all who
// watch it.
class WatchStreams {
 public:
  WatchStreams(Core& core, Method method, absl::Duration heartbeat_interval)
      : core_(core),
        method_(std::move(method)),
        heartbeat_interval_(absl::ToChronoNanoseconds(heartbeat_interval)) {}

  grpc::ServerWriteReactor<grpc::ByteBuffer>* Open(const grpc::ServerContextBase& context,
                                                   const grpc::ByteBuffer& request);

 private:
  class Stream;

  struct Rendered {
    std::mutex mutex;
    GameId id;
    int version = 0;
    grpc::Slice bytes;
  };

  grpc::Slice Render(const Game& newest, int version);

  Core& core_;
  const Method method_;
  const std::chrono::nanoseconds heartbeat_interval_;
  std::array<Rendered, 256> recent_;  // A version never changes, so these cannot go stale.
};

}  // namespace tictactoe::service
