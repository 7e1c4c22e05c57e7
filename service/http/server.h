// The HTTP server: the API as JSON, and the browser board.
#pragma once

#include <deque>
#include <optional>

#include "service/http/connection.h"
#include "service/net/acceptor.h"
#include "service/net/certificates.h"

namespace tictactoe::service {

// For one thread.
class HttpServer {
 public:
  // `certificates` is null for plain text. Nothing is accepted until Start.
  HttpServer(const HttpConnection::Context& context, const Certificates* certificates,
             ConnectionLimit& limit);

  void Start(Sockets sockets);
  // Stops accepting, and closes each connection once its request has been answered.
  void Drain();
  // After Drain. Waits for that, and cuts whatever is left after a short grace. End the watches
  // first, or they will use up the grace.
  void Stop();

 private:
  // These run on the acceptor's thread.
  void Accept(Descriptor connection, const absl::Status& admission);
  void TurnAway(Descriptor connection);

  Task<> Serve(SocketThread& thread, Descriptor connection, absl::Status admission);

  const HttpConnection::Context context_;
  const Certificates* const certificates_;
  ConnectionLimit& limit_;
  std::deque<SocketThread> threads_;
  size_t accepted_ = 0;
  std::atomic<int> being_turned_away_ = 0;
  TaskGroup connections_;
  std::optional<Acceptor> acceptor_;
  SteadyTime end_of_grace_;
};

}  // namespace tictactoe::service
