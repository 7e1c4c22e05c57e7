#include "service/api/api.h"

#include <algorithm>
#include <cstdlib>

#include "service/api/call_log.h"
#include "service/ops/log.h"

namespace tictactoe::service {
namespace {

// What a transport holds for a call, beside its reply.
constexpr int64_t kBytesForACall = 16 << 10;

bool IsForWantOfAPlace(const absl::Status& refusal) {
  const std::string limit = FactsOf(refusal)["limit_name"];
  return limit == "max_watchers" || limit == "maxWatchers";
}

}  // namespace

Api::Api(const Clock& clock, Metrics& metrics, Shares& shares, ApiOptions options)
    : clock_(clock),
      metrics_(metrics),
      shares_(shares),
      proxies_(std::move(options.proxies)),
      callers_(clock, metrics, options.callers) {}

void Api::AddService(const std::vector<Handler>& handlers) {
  const auto* service = services_.emplace_back(handlers.front().request_type->file()->service(0));
  for (int i = 0; i < service->method_count(); ++i) {
    const google::protobuf::MethodDescriptor* rpc = service->method(i);
    const auto handler = std::ranges::find(handlers, rpc->input_type(), &Handler::request_type);
    if (handler == handlers.end()) {
      Log(Level::kError, "an RPC has no handler", {{"method", std::string(rpc->full_name())}});
      std::abort();
    }
    methods_.push_back({rpc, *handler, metrics_.ForMethod(std::string(rpc->name()))});
  }
}

Task<absl::Status> Api::Serve(const Method& method, Call& call, Exchange& exchange) {
  const SteadyTime start = clock_.SteadyNow();
  const Use use = method.handler.use;
  if (!proxies_.empty())
    call.peer = proxies_.Resolve(call.peer, exchange.header("x-forwarded-for"));
  Callers::Permit permit;
  FairShare::Holding place;
  absl::Status status =
      callers_.Admit(call, exchange.header("authorization"), use, exchange.stopper, permit);
  if (status.ok() && use != Use::kBrief &&
      !ShareFor(use).Take(call.party, place, exchange.stopper)) {
    status = NoPlaceFor(use);
  }

  exchange.place = &place;
  if (status.ok()) {
    status = co_await method.handler.run(call, exchange);
  } else if (method.handler.on_no_place && IsForWantOfAPlace(status)) {
    (co_await method.handler.on_no_place(call, exchange)).IgnoreError();
  }
  exchange.place = nullptr;

  if (place.evicted() && absl::IsCancelled(status)) status = NoPlaceFor(use);
  if (exchange.response_bytes) {
    shares_.unsent_bytes.Take(call.party, exchange.unsent, exchange.stopper,
                              *exchange.response_bytes + kBytesForACall);
  }
  status = permit.End(std::move(status));
  const std::chrono::nanoseconds took = clock_.SteadyNow() - start;
  method.record(status.code(), took);
  LogCall(*method.descriptor, call, exchange, status, took);
  co_return status;
}

FairShare& Api::ShareFor(Use use) const {
  return use == Use::kWatch ? shares_.watchers : shares_.analyses;
}

absl::Status Api::NoPlaceFor(Use use) const {
  return LimitReached(use == Use::kWatch ? "max_watchers" : "max_analyses",
                      ShareFor(use).capacity());
}

}  // namespace tictactoe::service
