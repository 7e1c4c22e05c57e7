// An RPC over HTTP, as a stranger would make it: with the routes of the API guide, and Protobuf's
// own JSON. Each reply is added to the file $TICTACTOE_REPLIES, for tests/web/check-replies.
#pragma once

#include "tests/support/json_rpc.h"

namespace tictactoe::testing {

class HttpRpc final : public JsonRpc {
 public:
  HttpRpc(const std::string& address, const google::protobuf::Message& request,
          const Credentials& credentials, std::chrono::milliseconds deadline);

  bool Read(google::protobuf::Message& response) override;
  void Cancel() override;
  google::rpc::Status Finish() override;
  std::string plain_reason() const override { return reason_header_; }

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
