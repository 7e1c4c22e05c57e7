// Serves any number of calls at once on one WebSocket. It names no RPC.
#pragma once

#include "service/http/connection.h"

namespace tictactoe::service {

// Answers `upgrade`, and ends when the socket and all its calls have.
Task<> ServeSocketCalls(const HttpContext& context, Socket& socket, HttpRequest upgrade,
                        SteadyTime too_old);

}  // namespace tictactoe::service
