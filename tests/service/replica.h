// One server without its transports, and calls to it that need no socket.
#pragma once

#include <algorithm>

#include "service/core.h"

namespace tictactoe::service {

// A store whose every connection has a loop, or else runs on its callers' threads.
struct LoopStore {
  struct Options {
    bool on_callers_threads = false;
    size_t cached_games = 0;
    StoreLimits limits;
    StoreObserver observer;
  };

  LoopStore(const Clock& clock, const Backend& backend, const Options& options)
      : loops(clock),
        store(backend,
              {clock, std::bind_front(&LoopStore::NewExecutor, this, options.on_callers_threads),
               options.observer},
              options.cached_games, options.limits) {}
  ~LoopStore() { loops.Stop(); }

  Executor& NewExecutor(bool on_callers_threads) {
    if (on_callers_threads) return callers_thread;
    return loops.Add();
  }

  Loops loops;
  InlineExecutor callers_thread;
  Store store;
};

// Its loops are not started. Whoever starts or steps them must see the core joined at the end.
struct Replica : LoopStore {
  Replica(const Clock& clock, const Backend& backend, const Options& store_options,
          Metrics& metrics, const CoreOptions& options)
      : LoopStore(clock, backend, store_options), core(loops, store, metrics, options) {}
  ~Replica() { loops.Stop(); }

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
  void Respond(const Message& response) override {
    response_->ParseFromString(response.SerializeAsString());
  }
  Task<absl::Status> Send(Bytes message) override { return receiver_(std::move(message)); }

  const Message& request_;
  Message* response_ = nullptr;
  Receiver receiver_;
};

}  // namespace tictactoe::service
