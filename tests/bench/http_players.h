// Players' twin for HTTP: random games of Ultimate on one thread, with a connection for each.
#pragma once

#include <string>
#include <vector>

#include "service/base/descriptor.h"
#include "tictactoe/engine/walk.h"

namespace tictactoe::bench {

inline std::string HttpFlag(int port) { return "--http_listen=127.0.0.1:" + std::to_string(port); }

// Connects to a loopback port and sends one request. With a body it is a POST.
service::Descriptor OpenHttp(int port, const std::string& target, const std::string& body = "");

class HttpPlayers {
 public:
  HttpPlayers(int port, int games);

  // Keeps every game busy. Returns the moves a second; the time includes making new games.
  double Flood(double seconds);

 private:
  struct Table {
    service::Descriptor connection;
    std::string unread;
    std::string id;  // Empty until the game has been made.
    std::string x_token;
    std::string o_token;
    Position position = Position({Variant::kUltimate});
  };

  void SendNext(Table& table);
  // True once the whole reply has come, and has been checked against the engine.
  bool Receive(Table& table);

  std::vector<Table> tables_;
  Random random_{1};
  int64_t moves_ = 0;
};

}  // namespace tictactoe::bench
