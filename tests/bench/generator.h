// gRPC calls on one thread, straight over nghttp2. gRPC's own client costs as much as the server
// does, so on a shared machine it would set the pace.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "google/protobuf/message_lite.h"

namespace tictactoe::bench {

using Clock = std::chrono::steady_clock;

class Generator {
 public:
  struct Handlers {
    std::function<void(std::string_view message)> on_message = [](std::string_view) {};
    std::function<void(int code)> on_end = [](int) {};
  };
  // Cancels a call, if it is still open.
  using Cancel = std::function<void()>;

  Generator();
  ~Generator();

  // Opens connections to a loopback address, and returns the number by which to call them. Unless
  // `reads`, their streams let the server send no message at all.
  int Connect(const std::string& address, int connections = 4, bool reads = true,
              const std::string& key = "");
  // Ends their calls without a word to the handlers.
  void Disconnect(int target);

  // `method` is like "GameService/MakeMove".
  Cancel Call(int target, const char* method, const google::protobuf::MessageLite& request,
              Handlers handlers);

  // Sends and receives once, waiting no later than `limit`.
  void Step(Clock::time_point limit);
  // Aborts if `done` takes minutes.
  void RunUntil(const std::function<bool()>& done);

 private:
  class Connection;
  const int epoll_;
  std::set<Connection*> may_send_;
  std::vector<std::vector<std::unique_ptr<Connection>>> targets_;
  size_t calls_ = 0;
};

// A benchmark whose premise fails has no figure to give.
void Require(bool condition, const char* premise);

}  // namespace tictactoe::bench
