// Keeps the threads that run gRPC's callbacks awake.
#pragma once

#include <thread>

namespace tictactoe::service {

// In gRPC 1.51 each of them sleeps for 100 ms after a second with nothing to do, so one call in
// eleven to a quiet server would wait. The returned thread gives them something twice a second.
std::jthread KeepCallbackThreadsAwake();

}  // namespace tictactoe::service
