// An RPC over HTTP, as a stranger would make it: with the routes of the API guide, and Protobuf's
// own JSON. Each reply is added to the file $TICTACTOE_REPLIES, for tests/web/check-replies.
#pragma once

#include <google/protobuf/message.h>

#include "google/rpc/status.pb.h"
#include "tests/support/http_call.h"

namespace tictactoe::testing {

// "GetGame" for a GetGameRequest.
std::string RpcNameOf(const google::protobuf::Message& request);

class HttpRpc {
 public:
  HttpRpc(const std::string& address, const google::protobuf::Message& request,
          const Credentials& credentials, std::chrono::milliseconds deadline);

  // The response, or a stream's next message. False at the end.
  bool Read(google::protobuf::Message& response);
  void Cancel();
  // Skips what is left.
  google::rpc::Status Finish();

  const std::string& reason_header() const { return reason_header_; }

 private:
  void Take(const std::string& json, int http_status, google::protobuf::Message& message) const;
  void End(int code);

  const std::string name_;
  std::optional<HttpCall> call_;  // Nothing once it has ended.
  std::string reason_header_;
  google::rpc::Status status_;
  const google::protobuf::Message* response_type_;
};

}  // namespace tictactoe::testing
