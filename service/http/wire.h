// Requests from a socket and responses to it, through Beast's parser and serializer.
#pragma once

#include "service/http/messages.h"
#include "service/http/socket.h"

namespace tictactoe::service {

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

// These give whether the peer took it all within `patience`. The body of a response that `streams`
// follows by WritePart.
Task<bool> WriteResponse(Socket& socket, const Incoming& incoming, const HttpResponse& response,
                         absl::Duration patience);
Task<bool> WritePart(Socket& socket, const Incoming& incoming, std::string part, bool last,
                     absl::Duration patience);

}  // namespace tictactoe::service
