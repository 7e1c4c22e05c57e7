// Text messages in both directions, through Beast's WebSocket. It knows nothing of what they say.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "service/base/task.h"
#include "service/http/messages.h"

namespace tictactoe::service {

class Socket;

// To be used on its socket's thread.
class WebSocket {
 public:
  static constexpr size_t kMaxMessageBytes = 64 << 10;
  static constexpr size_t kMaxUnsentBytes = 64 << 10;

  enum class Farewell : uint16_t { kGoingAway = 1001, kBrokenRule = 1008 };

  explicit WebSocket(Socket& socket);
  ~WebSocket();

  // Answers the request for an upgrade.
  Task<bool> Accept(const HttpRequest& request);
  // Nothing once the socket has closed, or the peer has stopped answering pings.
  Task<std::optional<std::string>> Read();

  // Queues a message, whatever is queued already.
  void Write(std::string message);
  // Ends once under kMaxUnsentBytes are queued. False if `stop` or the socket's end comes first.
  Task<bool> AwaitRoom(std::stop_token stop);

  // Closes after what is queued. Read goes on until the peer agrees.
  void Close(Farewell why);
  // Closes at once, and drops what is queued. Any thread may call it.
  void Cut();
  // Ends when nothing is being written. Await it once, before this is destroyed.
  Task<> Join();

 private:
  class State;
  const std::shared_ptr<State> state_;
};

}  // namespace tictactoe::service
