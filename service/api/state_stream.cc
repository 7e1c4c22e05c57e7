#include "service/api/state_stream.h"

namespace tictactoe::service {

Task<absl::Status> StateStream::Offer(EncodedState state) {
  if (!has_begun()) CO_RETURN_IF_ERROR(co_await exchange_.Begin());
  if (std::exchange(last_hash_, state.hash) == state.hash) co_return absl::OkStatus();
  co_return co_await Send(std::move(state.bytes));
}

Task<absl::Status> StateStream::Rest(SteadyTime until) {
  co_await alarm_.Wait(std::min(until, heartbeat_time_), call_.stop);
  CO_RETURN_IF_ERROR(call_.CheckWanted(clock()));
  if (clock().SteadyNow() < heartbeat_time_) co_return absl::OkStatus();
  Bytes heartbeat = std::make_shared<const std::string>(heartbeat_(clock().Now(), encoder()));
  co_return co_await Send(std::move(heartbeat));
}

Task<absl::Status> StateStream::Send(Bytes bytes) {
  FairShare::Holding memory;
  parts_.unsent_bytes.Take(call_.party, memory, exchange_.stopper, std::ssize(*bytes));
  CO_RETURN_IF_ERROR(co_await exchange_.Send(std::move(bytes)));
  heartbeat_time_ = clock().After(parts_.heartbeat_interval);
  co_return absl::OkStatus();
}

}  // namespace tictactoe::service
