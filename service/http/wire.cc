#include "service/http/wire.h"

#include <boost/asio/write.hpp>
#include <boost/beast/http.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "service/game/refusal.h"

namespace tictactoe::service {
namespace {

namespace beast = boost::beast::http;
using RequestParser = beast::request_parser<beast::string_body>;

constexpr size_t kMaxHeaderBytes = 16 << 10;
constexpr size_t kMaxBodyBytes = 64 << 10;
// Beast puts no limit on what surrounds the chunks of a body.
constexpr size_t kMaxWireBytes = kMaxHeaderBytes + 2 * kMaxBodyBytes;

// A stream keeps its headers for as long as it lasts, and each costs more than its bytes.
constexpr int kMaxHeaders = 100;

HttpResponse Unreadable(int status, const std::string& why) {
  return RefusalResponse(Refuse(Reason::kBadHttpRequest, why), status);
}

HttpResponse Unreadable(const boost::beast::error_code& error) {
  if (error == beast::error::header_limit) {
    return Unreadable(431, "The URL and headers are over the limit of 16 KiB, or of 100 headers.");
  }
  if (error == beast::error::bad_field) {
    return Unreadable(400, "A header is malformed, or there is not exactly one Host.");
  }
  if (error == beast::error::body_limit || error == beast::error::buffer_overflow) {
    return Unreadable(413, "The body is over the limit of 64 KiB.");
  }
  return Unreadable(
      400, "This is not an HTTP/1.1 request: " + error.message() + ". gRPC has a port of its own.");
}

boost::beast::error_code TakeHead(const RequestParser& parser, Incoming& incoming) {
  const auto& message = parser.get();
  incoming.keep_alive = message.keep_alive() && message.version() >= 11;
  incoming.takes_chunks = message.version() >= 11;
  HttpRequest& request = incoming.request;
  request.method = std::string(message.method_string());
  request.target = std::string(message.target());
  size_t bytes = request.target.size();
  for (int count = 0; const auto& field : message) {
    bytes += field.name_string().size() + field.value().size();
    if (++count > kMaxHeaders || bytes > kMaxHeaderBytes) return beast::error::header_limit;
    std::string& value = request.headers[absl::AsciiStrToLower(std::string(field.name_string()))];
    if (!value.empty()) value += ", ";
    value.append(field.value().data(), field.value().size());
  }
  if (message.count(beast::field::host) > 1 ||
      (message.count(beast::field::host) == 0 && message.version() >= 11)) {
    return beast::error::bad_field;
  }
  // A target in absolute form names the host in place of that header.
  if (const size_t scheme = request.target.find("://");
      scheme < request.target.find_first_of("/?") + 1) {
    const size_t path =
        std::min(request.target.find_first_of("/?", scheme + 3), request.target.size());
    request.headers["host"] = request.target.substr(scheme + 3, path - scheme - 3);
    request.target.replace(0, path, request.target[path] == '/' ? "" : "/");
  }
  // A proxy could disagree on where such a body ends.
  if (!request.header("transfer-encoding").empty() && !parser.chunked()) {
    return beast::error::bad_transfer_encoding;
  }
  return {};
}

// Whether it was the connection that failed, and not the request.
bool HasLeft(const boost::beast::error_code& error) {
  const bool from_parser = error.category() == make_error_code(beast::error::bad_field).category();
  return !from_parser || error == beast::error::partial_message;
}

Task<boost::beast::error_code> Parse(Socket& socket, Incoming& incoming) {
  RequestParser parser;
  parser.header_limit(kMaxHeaderBytes);
  parser.body_limit(kMaxBodyBytes);
  const auto read = [&](auto& stream, auto handler) {
    beast::async_read_some(stream, socket.input(), parser, handler);
  };
  Socket::Outcome step;
  while (!step.error && !parser.is_header_done()) step = co_await socket.Await(read);

  // The head is taken now, since Beast adds a body's trailers to it, and no proxy has vouched for
  // those. A Content-Length that is too large fails the head, but the refusal needs its Origin.
  if (step.error && step.error != beast::error::body_limit) co_return step.error;
  if (const auto unfit = TakeHead(parser, incoming)) co_return unfit;

  const std::string expect(incoming.request.header("expect"));
  if (!step.error && !parser.is_done() && absl::EqualsIgnoreCase(expect, "100-continue")) {
    const beast::response<beast::empty_body> go_on(beast::status::continue_, 11);
    const auto write = [&](auto& stream, auto handler) {
      beast::async_write(stream, go_on, handler);
    };
    step = co_await socket.Await(write);
  }
  for (size_t bytes = 0; !step.error && !parser.is_done(); bytes += step.bytes) {
    if (bytes > kMaxWireBytes) co_return beast::error::body_limit;
    step = co_await socket.Await(read);
  }
  incoming.request.body = std::move(parser.get().body());
  socket.input().shrink_to_fit();
  co_return step.error;
}

}  // namespace

Task<std::optional<Incoming>> ReadIncoming(Socket& socket, absl::Duration idle,
                                           absl::Duration patience) {
  const bool has_begun = co_await socket.AwaitInput(idle);
  if (!has_begun) co_return std::nullopt;
  socket.LimitReads(patience);
  Incoming incoming;
  const boost::beast::error_code error = co_await Parse(socket, incoming);
  if (error == boost::asio::error::operation_aborted) {
    incoming.refusal = Unreadable(
        408, "The request did not arrive whole within " + absl::FormatDuration(patience) + ".");
  } else if (error) {
    if (HasLeft(error)) co_return std::nullopt;
    incoming.refusal = Unreadable(error);
  }
  co_return incoming;
}

Task<bool> WriteResponse(Socket& socket, const Incoming& incoming, const HttpResponse& response,
                         absl::Duration patience) {
  beast::response<beast::span_body<const char>> message;
  message.result(response.status);
  for (const auto& [name, value] : response.headers) message.insert(name, value);
  message.set("Date", absl::FormatTime("%a, %d %b %Y %T GMT", absl::Now(), absl::UTCTimeZone()));
  message.set("X-Content-Type-Options", "nosniff");
  message.keep_alive(incoming.keep_alive);
  const std::string_view body = response.file.empty() ? response.body : response.file;
  if (response.streams) {
    message.chunked(incoming.takes_chunks);
  } else if (response.status != 204 && response.status != 304) {
    message.content_length(body.size());
  }
  message.body() = {body.data(), body.size()};

  beast::response_serializer<beast::span_body<const char>> serializer(message);
  const bool head_alone = response.streams || incoming.request.method == "HEAD";
  const auto write = [&](auto& stream, auto handler) {
    head_alone ? beast::async_write_header(stream, serializer, handler)
               : beast::async_write(stream, serializer, handler);
  };
  co_return co_await socket.Write(patience, write);
}

Task<bool> WritePart(Socket& socket, const Incoming& incoming, std::string part, bool last,
                     absl::Duration patience) {
  const auto write = [&](auto& stream, auto handler) {
    const auto bytes = boost::asio::buffer(part);
    if (!incoming.takes_chunks) {
      boost::asio::async_write(stream, bytes, handler);
    } else if (!last) {
      boost::asio::async_write(stream, beast::make_chunk(bytes), handler);
    } else {
      const auto chunks =
          boost::beast::buffers_cat(beast::make_chunk(bytes), beast::make_chunk_last());
      boost::asio::async_write(stream, chunks, handler);
    }
  };
  co_return co_await socket.Write(patience, write);
}

}  // namespace tictactoe::service
