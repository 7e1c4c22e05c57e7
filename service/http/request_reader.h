// Reads one HTTP/1 request from a socket, within limits. Only request_reader.cc knows Beast.
#pragma once

#include <optional>

#include "service/http/messages.h"
#include "service/http/socket.h"

namespace tictactoe::service {

inline constexpr size_t kMaxHeaderBytes = 16 << 10;
inline constexpr size_t kMaxBodyBytes = 64 << 10;

struct Incoming {
  HttpRequest request;
  // If it is set, the request could not be read, and the connection cannot be used further.
  std::optional<HttpResponse> refusal;
  bool keep_alive = false;
  bool takes_chunks = false;  // HTTP/1.0 does not.
};

// Nothing if the peer leaves, or sends no byte for `idle`. From its first byte, the request has
// `patience` to arrive whole.
Task<std::optional<Incoming>> ReadIncoming(Socket& socket, absl::Duration idle,
                                           absl::Duration patience);

// "Not Found" for 404.
std::string_view StatusPhrase(int status);

}  // namespace tictactoe::service
