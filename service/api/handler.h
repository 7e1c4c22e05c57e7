// Gives every RPC's function, whatever its messages, one shape that a transport can call.
#pragma once

#include <functional>

#include "service/api/exchange.h"
#include "service/base/call.h"
#include "service/base/scratch_arena.h"
#include "service/game/refusal.h"
#include "service/ops/log.h"

namespace tictactoe::service {

// Which limit a call counts against while it runs, besides the rate of calls.
enum class Use : uint8_t { kBrief, kWatch, kAnalysis };

// "{id}" in the path stands for the request's `game_id`. An RPC that takes a secret must be a POST,
// so that no secret is ever in a URL.
struct HttpRoute {
  std::string_view method;
  std::string_view path;
  // Whether the body of the answer is the response's `data`, of its `content_type`, and not JSON.
  // Any site may then show it, as it may any picture.
  bool gives_file = false;
};

struct Handler {
  const google::protobuf::Descriptor* request_type;  // Says which RPC this is for.
  HttpRoute route;
  Use use;
  std::function<Task<absl::Status>(const Call&, Exchange&)> run;
  // Runs in place of that, for a call which is refused for want of a place among the watchers.
  std::function<Task<absl::Status>(const Call&, Exchange&)> on_no_place = {};
};

// `Output` is the response to fill or, for a stream, the Exchange to send on.
template <typename Service, typename Request, typename Output>
using RpcFunction = Task<absl::Status> (Service::*)(const Call&, const Request&, Output&);

namespace handler_internal {

template <typename Request>
absl::Status ReadRequest(Exchange& exchange, Request& request) {
  RETURN_IF_ERROR(exchange.ReadRequest(request));
  if constexpr (requires { request.game_id(); }) {
    if (IsLogged(Level::kDebug)) exchange.game = GameId::Parse(request.game_id());
  }
  return absl::OkStatus();
}

template <typename Service, typename Request, typename Response>
Task<absl::Status> Run(Service* service, RpcFunction<Service, Request, Response> function,
                       const Call& call, Exchange& exchange) {
  ScratchArena scratch;
  auto& request = scratch.New<Request>();
  auto& response = scratch.New<Response>();
  CO_RETURN_IF_ERROR(ReadRequest(exchange, request));
  CO_RETURN_IF_ERROR(co_await (service->*function)(call, request, response));
  if constexpr (requires { response.game().id(); }) {
    if (IsLogged(Level::kDebug) && !exchange.game)
      exchange.game = GameId::Parse(response.game().id());
  }
  exchange.response_bytes = exchange.Respond(response);
  co_return absl::OkStatus();
}

template <typename Service, typename Request>
Task<absl::Status> Run(Service* service, RpcFunction<Service, Request, Exchange> function,
                       const Call& call, Exchange& exchange) {
  Request request;
  CO_RETURN_IF_ERROR(ReadRequest(exchange, request));
  co_return co_await (service->*function)(call, request, exchange);
}

}  // namespace handler_internal

// `service` must outlive the Api.
template <typename Service, typename Request, typename Output>
Handler HandlerFor(Service* service, RpcFunction<Service, Request, Output> function,
                   HttpRoute route, Use use = Use::kBrief) {
  const auto run = [service, function](const Call& call, Exchange& exchange) {
    return handler_internal::Run(service, function, call, exchange);
  };
  return {Request::descriptor(), route, use, run};
}

}  // namespace tictactoe::service
