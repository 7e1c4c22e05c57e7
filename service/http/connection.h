// Serves the API and the board on one connection. It has no logic of the game, and names no RPC.
#pragma once

#include "service/api/api.h"
#include "service/http/site.h"

namespace tictactoe::service {

class Socket;

// What all connections share.
struct HttpContext {
  Api& api;
  const Site site;
  const Clock& clock;
  Metrics& metrics;
  absl::Duration max_idle;  // Also how long a reader may leave a response untaken.
  absl::Duration max_age;   // Zero for no limit.
  TrustedProxies excused_from_tls;
  // While it is true, each connection is closed after its next answer.
  const std::atomic<bool>& is_leaving;

  bool ShouldClose(SteadyTime too_old) const { return is_leaving || clock.SteadyNow() >= too_old; }
};

// An HttpServer::Handler, given its context.
Task<> ServeSite(const HttpContext& context, Socket& socket, const absl::Status& admission);

}  // namespace tictactoe::service
