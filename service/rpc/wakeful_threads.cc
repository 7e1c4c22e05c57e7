#include "service/rpc/wakeful_threads.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <condition_variable>

#include "absl/synchronization/notification.h"

namespace tictactoe::service {
namespace {

constexpr std::chrono::milliseconds kNudgeInterval(500);

// The call's end is reported by the same threads that serve calls.
void Nudge(grpc::GenericStub& stub) {
  grpc::ClientContext context;
  const grpc::Slice nothing;
  const grpc::ByteBuffer request(&nothing, 1);
  grpc::ByteBuffer response;
  absl::Notification ended;
  stub.UnaryCall(&context, "/nudge", {}, &request, &response,
                 [&ended](const grpc::Status& /*status*/) { ended.Notify(); });
  ended.WaitForNotification();
}

}  // namespace

std::jthread KeepCallbackThreadsAwake() {
  return std::jthread([](const std::stop_token& stop) {
    // A channel with no credentials connects to nothing, and fails each call at once.
    grpc::GenericStub stub(grpc::CreateChannel("nowhere", nullptr));
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    while (!pause.wait_for(lock, stop, kNudgeInterval, [&stop] { return stop.stop_requested(); })) {
      Nudge(stub);
    }
  });
}

}  // namespace tictactoe::service
