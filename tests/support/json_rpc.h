// One call through either of the doors that speak JSON.
#pragma once

#include <google/protobuf/message.h>

#include "google/rpc/status.pb.h"
#include "tests/support/http_call.h"

namespace tictactoe::testing {

class JsonRpc {
 public:
  virtual ~JsonRpc() = default;

  // The response, or a stream's next message. False at the end.
  virtual bool Read(google::protobuf::Message& response) = 0;
  virtual void Cancel() = 0;
  // Skips what is left.
  virtual google::rpc::Status Finish() = 0;
  // The reason, from wherever the door puts it for a caller who reads no details.
  virtual std::string plain_reason() const = 0;
};

// "GetGame" for a GetGameRequest.
std::string RpcNameOf(const google::protobuf::Message& request);
std::string JsonOf(const google::protobuf::Message& message);

}  // namespace tictactoe::testing
