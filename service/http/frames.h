// The socket's frames, apart from any socket.
#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/json/owned_json.h"

namespace tictactoe::service {

using CallId = int64_t;

struct Frame {
  enum Kind : uint8_t { kKey, kCall, kCancel };

  Kind kind;
  CallId id = 0;
  std::string text = {};   // The key, or the RPC's name.
  OwnedJson request = {};  // Null if the frame has none.
};

// A refusal says what form a frame has, and repeats nothing of this one.
absl::StatusOr<Frame> ReadFrame(std::string_view text);

// An Encoder, for ResponseFrame.
std::string EncodeJson(const google::protobuf::Message& message);
std::string ResponseFrame(CallId id, std::string_view json);
std::string EndFrame(CallId id);
// Without an id, it is about the socket itself.
std::string ErrorFrame(std::optional<CallId> id, const absl::Status& error);

}  // namespace tictactoe::service
