// Serves one connection's requests in turn. It has no logic of the game, and names no RPC.
#pragma once

#include "service/api/api.h"
#include "service/http/request_reader.h"
#include "service/http/site.h"

namespace tictactoe::service {

class HttpConnection {
 public:
  // What all connections share.
  struct Context {
    Api& api;
    const Site& site;
    const Clock& clock;
    Metrics& metrics;
    absl::Duration max_idle;  // Also how long a reader may leave a response untaken.
    absl::Duration max_age;   // Zero for no limit.
  };

  // Made, run and destroyed on `thread`.
  HttpConnection(const Context& context, SocketThread& thread, Descriptor connection, SSL_CTX* tls);

  // Ends when the connection is closed. Unless `admission` is OK, it is the answer to the first
  // request, and there is no second.
  Task<> Run(const absl::Status& admission);

 private:
  class RpcExchange;

  // These give whether all was written.
  Task<bool> Answer(Incoming& incoming);
  Task<bool> CallRpc(const Route& route, Incoming& incoming);
  Task<bool> Send(Incoming& incoming, HttpResponse response);
  Task<bool> Write(std::string_view bytes, std::string_view more = "");

  // The status line and the headers. It decides whether the connection is kept.
  std::string Head(Incoming& incoming, HttpResponse& response) const;

  const Context& context_;
  SocketThread& thread_;
  Socket socket_;
  const SteadyTime too_old_;
};

}  // namespace tictactoe::service
