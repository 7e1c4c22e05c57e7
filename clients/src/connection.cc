#include "clients/src/connection.h"

namespace tictactoe::client {
namespace {

// The part of a version that a restore of the store could change.
std::string Fingerprint(const v1::WatchGameResponse& message) {
  return message.event().SerializeAsString();
}

absl::Status StoreWentBack() {
  return WithReason(
      absl::OutOfRangeError(
          "The store has gone back to before the last version seen. Watch again from version 0."),
      "VERSION_AHEAD");
}

}  // namespace

absl::Status Client::Connection::Watch(
    v1::WatchGameRequest request,
    const std::function<void(const v1::WatchGameResponse&)>& on_version,
    const std::stop_token& stop) {
  RETURN_IF_ERROR(channel_.status());
  int passed_on = 0;
  std::string fingerprint;  // Of that version.
  for (Backoff backoff = NewBackoff();;) {
    grpc::ClientContext context;
    channel_.Prepare(context);
    const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
    const auto stream = std::get<v1::GameService::Stub>(stubs_).WatchGame(&context, request);
    for (v1::WatchGameResponse message; stream->Read(&message);) {
      backoff.Reset();
      if (message.has_presence()) {
        on_version(message);
        continue;
      }
      const int version =
          message.has_game() ? message.game().version() : message.heartbeat().version();
      const bool differs =
          message.has_game() && version == passed_on && Fingerprint(message) != fingerprint;
      if (version < passed_on || differs) {
        context.TryCancel();
        return StoreWentBack();
      }
      if (version == 0) request.set_from_version(1);  // The game has yet to be made.
      if (!message.has_game() || version == passed_on) continue;
      fingerprint = Fingerprint(message);
      // A new stream starts with the version already seen, which shows at once that it works.
      passed_on = version;
      request.set_from_version(version);
      on_version(message);
    }
    absl::Status status = FromGrpc(stream->Finish());
    // Only a watch from past version 1 is sent the last of a game that has been removed.
    if (absl::IsNotFound(status) && passed_on == 1 && request.from_version() == 1) {
      request.set_from_version(2);
      continue;
    }
    // Watchers crowd onto the other replicas when one stops, and may have to wait for room.
    if (!backoff.Retry(status, stop, /*await_room=*/passed_on > 0)) {
      return stop.stop_requested() ? absl::CancelledError() : status;
    }
  }
}

}  // namespace tictactoe::client
