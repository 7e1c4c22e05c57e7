// One HTTP request, made by libcurl. The response is read only as fast as the test asks for it.
#pragma once

#include <map>
#include <memory>

#include "tests/support/process.h"

namespace tictactoe::testing {

struct Credentials {
  std::string authorization;
  std::string ca;  // PEM text, as are the next two. Empty for no TLS.
  std::string cert;
  std::string key;
  std::map<std::string, std::string> headers;  // Others to send with every call.
};

struct HttpAsk {
  std::string method = "GET";
  std::string target;
  std::string body;
  Credentials credentials;
  std::chrono::milliseconds deadline = kPatience;
};

struct ServerEvent {
  std::string name;  // Empty for an ordinary message.
  std::string id;
  std::string data;
};

class HttpCall {
 public:
  // Returns when the response's headers have come, or the call has failed.
  HttpCall(const std::string& address, const HttpAsk& ask);
  ~HttpCall();

  // Zero if no response came.
  int status() const;
  // Empty if the response has no such header.
  std::string header(const std::string& name) const;
  bool timed_out() const;

  // Waits for the rest of the body.
  std::string ReadBody();
  // The next server-sent event, or nothing at the end of the body.
  std::optional<ServerEvent> ReadEvent();

 private:
  struct Transfer;
  const std::unique_ptr<Transfer> transfer_;
};

std::string UrlEscaped(const std::string& text);

}  // namespace tictactoe::testing
