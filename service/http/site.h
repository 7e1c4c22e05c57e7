// Decides what each request is for: a file, an RPC, the socket, or a refusal.
#pragma once

#include <variant>

#include "service/http/origins.h"
#include "service/http/page.h"
#include "service/http/routes.h"

namespace tictactoe::service {

// Any thread may call it.
class Site {
 public:
  struct Upgrade {};

  Site(Api& api, Origins origins);

  // The whole answer, the route of the RPC that is to give it, or leave to open the socket.
  std::variant<HttpResponse, const Route*, Upgrade> Dispatch(const HttpRequest& request) const;
  const Origins& origins() const { return origins_; }

 private:
  Callers& callers_;
  const Origins origins_;
  const std::vector<Route> routes_;
  const StaticFile openapi_;
  const BoardPage page_;
};

}  // namespace tictactoe::service
