// What the tests of the HTTP door itself share. The contract's tests cover the calls behind it.
#pragma once

#include "tests/support/fixture.h"

namespace tictactoe::testing {

class HttpTest : public ::testing::Test {
 protected:
  void Start(Words flags = {}) {
    flags.push_back("--http_listen=" + address_);
    server_.emplace(flags);
  }
  Api Grpc() const { return Api(server_->address()); }

  std::unique_ptr<HttpCall> Ask(const std::string& method, const std::string& target,
                                const std::string& body = "",
                                const std::map<std::string, std::string>& headers = {}) const {
    return std::make_unique<HttpCall>(address_,
                                      HttpAsk{method, target, body, {.headers = headers}});
  }

  const int port_ = FreePort();
  const std::string address_ = "127.0.0.1:" + std::to_string(port_);
  std::optional<Server> server_;
};

// "404 GAME_NOT_FOUND".
inline std::string Refusal(const std::unique_ptr<HttpCall>& call) {
  return std::to_string(call->status()) + " " + call->header("tictactoe-reason");
}

}  // namespace tictactoe::testing
