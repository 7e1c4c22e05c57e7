// One server without its transports, and calls to it that need no socket.
#pragma once

#include <algorithm>

#include "service/app/core.h"
#include "service/sql/address.h"
#include "service/store/schema.h"

namespace tictactoe::service {

inline Database OpenStore(const std::string& address, int writers = 1,
                          const Schemas& schemas = StoreSchemas()) {
  return StoreAddress::Parse(address).value().OpenToServe(schemas, writers).value();
}

// Its loops are not started. Whoever starts or steps them must see the core joined at the end.
struct Replica {
  Replica(const Clock& clock, const Database& database, Metrics& metrics,
          const CoreOptions& options)
      : loops(clock), core(loops, database, metrics, options) {}
  ~Replica() { loops.Stop(); }

  Loops loops;
  Core core;
};

// Carries one call's messages within the process.
class LocalExchange final : public Exchange {
 public:
  using Message = google::protobuf::Message;
  using Receiver = std::function<Task<absl::Status>(Bytes)>;

  LocalExchange(const Message& request, Message& response)
      : request_(request), response_(&response) {}
  LocalExchange(const Message& request, Receiver receiver)
      : request_(request), receiver_(std::move(receiver)) {}

  // The RPC is the one that takes the request.
  Task<absl::Status> Run(Api& api, Call& call) {
    const auto takes_request = [&](const Api::Method& method) {
      return method.descriptor->input_type() == request_.GetDescriptor();
    };
    return api.Serve(*std::ranges::find_if(api.methods(), takes_request), call, *this);
  }

 private:
  std::string header(std::string_view /*name*/) const override { return {}; }
  absl::Status ReadRequest(Message& request) override {
    request.CopyFrom(request_);
    return absl::OkStatus();
  }
  // Through bytes, as on the wire, so that any response of the same shape will do.
  int64_t Respond(const Message& response) override {
    response_->ParseFromString(response.SerializeAsString());
    return 0;
  }
  Task<absl::Status> Send(Bytes message) override { return receiver_(std::move(message)); }

  const Message& request_;
  Message* response_ = nullptr;
  Receiver receiver_;
};

}  // namespace tictactoe::service
