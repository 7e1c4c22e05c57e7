#include "service/rpc/watch_streams.h"

#include <grpcpp/impl/codegen/proto_utils.h>

#include "service/rpc/convert.h"
#include "service/watch/cursor.h"

namespace tictactoe::service {

// The cursor decides when to write and when to finish. The stream owns itself until gRPC is done
// with it, and the hub may keep it a little longer, closed and inert.
class WatchStreams::Stream final : public Cursor,
                                   public grpc::ServerWriteReactor<grpc::ByteBuffer> {
 public:
  static std::shared_ptr<Stream> Make(WatchStreams& streams, const GameId& id, int from_version) {
    auto stream = std::make_shared<Stream>(streams, id, from_version);
    return stream->self_ = stream;
  }

  Stream(WatchStreams& streams, const GameId& id, int from_version)
      : Cursor(streams.core_.hub, id, from_version, streams.heartbeat_interval_),
        streams_(streams) {}

 private:
  void Send(const Game& newest, int version) override { Write(streams_.Render(newest, version)); }

  void SendHeartbeat(int version) override {
    v1::WatchGameResponse response;
    response.mutable_heartbeat()->set_version(version);
    Write(grpc::Slice(response.SerializeAsString()));
  }

  void Write(const grpc::Slice& bytes) {
    grpc::ByteBuffer buffer(&bytes, 1);
    message_.Swap(&buffer);
    StartWrite(&message_);
  }

  void Close(const absl::Status& status) override { Finish(streams_.method_.End(status, start_)); }

  void OnWriteDone(bool ok) override { OnSent(ok); }
  void OnCancel() override { OnEnd(absl::CancelledError()); }
  void OnDone() override { const std::shared_ptr<Stream> last = std::move(self_); }

  WatchStreams& streams_;
  const SteadyTime start_ = std::chrono::steady_clock::now();
  grpc::ByteBuffer message_;
  std::shared_ptr<Stream> self_;
};

grpc::ServerWriteReactor<grpc::ByteBuffer>* WatchStreams::Open(
    const grpc::ServerContextBase& context, const grpc::ByteBuffer& request) {
  v1::WatchGameRequest parsed;
  const absl::StatusOr<GameId> id = [&]() -> absl::StatusOr<GameId> {
    RETURN_IF_ERROR(method_.Admit(context));
    if (grpc::ByteBuffer bytes = request;
        !grpc::SerializationTraits<v1::WatchGameRequest>::Deserialize(&bytes, &parsed).ok()) {
      return InvalidField("request", "It is not a WatchGameRequest.");
    }
    if (parsed.from_version() < 0) return InvalidField("from_version", "It cannot be negative.");
    return ReadGameId(parsed.game_id());
  }();

  const std::shared_ptr<Stream> stream =
      Stream::Make(*this, id.value_or(GameId()), parsed.from_version());
  if (const absl::Status added = id.ok() ? core_.hub.Add(stream) : id.status(); added.ok()) {
    core_.store.Load(*id, [stream](const absl::StatusOr<GamePtr>& game) { stream->Start(game); });
  } else {
    stream->Start(added);
  }
  return stream.get();
}

grpc::Slice WatchStreams::Render(const Game& newest, int version) {
  Rendered& slot = recent_[(newest.id().bytes[1] + version) % recent_.size()];
  const std::scoped_lock lock(slot.mutex);
  if (slot.version != version || slot.id != newest.id()) {
    v1::WatchGameResponse response;
    WriteGame(version == newest.version() ? newest : newest.At(version), *response.mutable_game());
    WriteEvent(newest, version, *response.mutable_event());
    slot.id = newest.id();
    slot.version = version;
    slot.bytes = grpc::Slice(response.SerializeAsString());
  }
  return slot.bytes;
}

}  // namespace tictactoe::service
