// An HTTP server's threads and connections. One serves the API and the board, and one the probes.
#pragma once

#include <optional>

#include "service/base/task.h"
#include "service/net/acceptor.h"
#include "service/net/certificates.h"

namespace tictactoe::service {

class Socket;
class SocketThread;

// For one thread.
class HttpServer {
 public:
  // Serves a connection, on its thread, and closes it. Unless `admission` is OK, that is the answer
  // to the first request, and there is no second.
  using Handler = std::function<Task<>(Socket& socket, const absl::Status& admission)>;

  struct Options {
    Handler handler;
    unsigned threads = 1;
    const Certificates* certificates = nullptr;  // Null for plain text.
    std::function<void()> on_refusal = [] {};
  };

  // Begins to accept.
  HttpServer(Sockets sockets, ConnectionLimit& limit, Options options);
  // Drains, waits for that, and cuts whatever is left after a short grace. End the watches first,
  // or they will use up the grace.
  ~HttpServer();

  // Stops accepting, and closes each connection once its request has been answered.
  void Drain();

 private:
  // These run on the acceptor's thread.
  void Accept(int listener, Descriptor connection);
  void TurnAway(Descriptor connection);

  Task<> Serve(Descriptor connection, absl::Status admission);

  const Options options_;
  ConnectionLimit& limit_;
  std::vector<SocketThread> threads_;
  size_t accepted_ = 0;
  std::atomic<int> being_turned_away_ = 0;
  TaskGroup connections_;
  std::optional<Acceptor> acceptor_;
  SteadyTime end_of_grace_;
};

}  // namespace tictactoe::service
