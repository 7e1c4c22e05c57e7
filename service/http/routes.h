// Which method and path reach each RPC, and how an HTTP request becomes the RPC's.
#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <span>
#include <string_view>

#include "service/api/api.h"
#include "service/http/messages.h"

namespace tictactoe::service {

struct Route {
  // Whether the path has a game's id in it, in place of the request's `game_id`.
  bool has_id() const { return path.find(kIdInPath) != std::string_view::npos; }
  bool gives_file() const { return target->handler.route.gives_file; }
  // Nothing unless `given` is this path. Otherwise what it has for the id, if there is one.
  std::optional<std::string_view> Match(std::string_view given) const;

  static constexpr std::string_view kIdInPath = "{id}";

  std::string_view method;
  std::string_view path;
  const google::protobuf::MethodDescriptor* rpc;
  const Api::Method* target;
};

// Carries the `seat_token` of a GET, escaped as in a URL, since no secret may be in the URL itself.
inline constexpr const char* kSeatTokenHeader = "Tictactoe-Seat-Token";

// One for each RPC.
std::vector<Route> RoutesOf(const Api& api);

// Fills `message` from the body of a POST or the query of a GET, then the path, then Last-Event-ID.
// `request` must match `route`.
absl::Status ReadRpcRequest(const Route& route, const HttpRequest& request,
                            google::protobuf::Message& message);

}  // namespace tictactoe::service
