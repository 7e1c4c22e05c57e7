// What a transport gives the API for one call. It is all that gRPC, or any other door, has to
// write.
#pragma once

#include <google/protobuf/message.h>

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "service/base/fair_share.h"
#include "service/base/task.h"
#include "service/game/game_id.h"

namespace tictactoe::service {

// Turns a stream's message into a transport's bytes. It is a plain function, so that the API can
// tell two transports apart, and encode an event once for all the watchers on each.
using Encoder = std::string (*)(const google::protobuf::Message& message);
using Bytes = std::shared_ptr<const std::string>;

inline std::string EncodeBinary(const google::protobuf::Message& message) {
  return message.SerializeAsString();
}

class Exchange {
 public:
  virtual ~Exchange() = default;

  // The values of the headers with that name, which is in lower case, joined by commas.
  virtual std::string header(std::string_view name) const = 0;
  // Called once. Refuses if the caller's bytes are not such a message.
  virtual absl::Status ReadRequest(google::protobuf::Message& request) = 0;

  // Sets what a unary call is to send, and gives its size. `response` does not outlive this.
  virtual int64_t Respond(const google::protobuf::Message& /*response*/) { return 0; }

  virtual Encoder encoder() const { return EncodeBinary; }
  // Says that a stream has been accepted, and has more to come. It may be a while.
  virtual Task<absl::Status> Begin() { co_return absl::OkStatus(); }
  // For a stream, one message at a time. Ends when the transport can take another, and fails if the
  // caller has gone.
  virtual Task<absl::Status> Send(Bytes /*message*/) { co_return absl::UnimplementedError(""); }
  // The same, when another is about to follow, so that the transport may send them together.
  virtual Task<absl::Status> SendWithNext(Bytes message) { return Send(std::move(message)); }

  // The source of the call's stop token. The transport stops it when the caller leaves, and the API
  // when the caller's key is removed or its share is needed. From then on, the transport must drop
  // whatever the caller is slow to take.
  std::stop_source stopper;
  // Set once there is a response. The transport keeps the exchange until that has been sent.
  std::optional<int64_t> response_bytes;
  FairShare::Holding unsent;
  // While a watch or an analysis runs, its place. It says whether that is why it was stopped.
  const FairShare::Holding* place = nullptr;
  // What the call is about, for the log.
  std::optional<GameId> game;
};

}  // namespace tictactoe::service
