#include "service/http/request_reader.h"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "absl/strings/ascii.h"
#include "service/game/refusal.h"

namespace tictactoe::service {
namespace {

namespace beast = boost::beast::http;
using RequestParser = beast::request_parser<beast::string_body>;

// Beast puts no limit on what surrounds the chunks of a body.
constexpr size_t kMaxWireBytes = kMaxHeaderBytes + 2 * kMaxBodyBytes;

Incoming Unreadable(int status, const std::string& why) {
  return {.refusal = RefusalResponse(Refuse(Reason::kBadHttpRequest, why), status)};
}

Incoming Unreadable(const boost::beast::error_code& error) {
  if (error == beast::error::header_limit)
    return Unreadable(431, "The URL and headers are over the limit of 16 KiB.");
  if (error == beast::error::body_limit)
    return Unreadable(413, "The body is over the limit of 64 KiB.");
  return Unreadable(
      400, "This is not an HTTP/1.1 request: " + error.message() + ". gRPC has a port of its own.");
}

// Takes from `input` what the parser can use.
boost::beast::error_code Feed(RequestParser& parser, std::string& input) {
  boost::beast::error_code error;
  size_t used = 0;
  while (!error && used < input.size() && !parser.is_done()) {
    used += parser.put(boost::asio::buffer(input.data() + used, input.size() - used), error);
  }
  input.erase(0, used);
  if (error == beast::error::need_more) error.clear();
  return error;
}

Incoming TakeRequest(RequestParser& parser) {
  auto& message = parser.get();
  Incoming incoming = {.keep_alive = message.keep_alive() && message.version() >= 11,
                       .takes_chunks = message.version() >= 11};
  HttpRequest& request = incoming.request;
  request.method = std::string(message.method_string());
  request.target = std::string(message.target());
  request.body = std::move(message.body());
  size_t header_bytes = request.target.size();
  for (const auto& field : message) {
    request.headers.emplace_back(std::string(field.name_string()), std::string(field.value()));
    absl::AsciiStrToLower(&request.headers.back().first);
    header_bytes += field.name_string().size() + field.value().size();
  }
  if (header_bytes > kMaxHeaderBytes) return Unreadable(beast::error::header_limit);
  // A proxy could disagree on where such a body ends.
  if (!request.header("transfer-encoding").empty() && !parser.chunked()) {
    return Unreadable(beast::error::bad_transfer_encoding);
  }
  return incoming;
}

}  // namespace

Task<std::optional<Incoming>> ReadIncoming(Socket& socket, absl::Duration idle,
                                           absl::Duration patience) {
  const Clock clock;
  std::string& input = socket.input();
  if (input.empty()) {
    const Socket::Arrival arrival = co_await socket.ReadMore(clock.After(idle), /*idle=*/true);
    if (arrival != Socket::Arrival::kMore) co_return std::nullopt;
  }

  const SteadyTime until = clock.After(patience);
  RequestParser parser;
  parser.header_limit(kMaxHeaderBytes);
  parser.body_limit(kMaxBodyBytes);
  bool asked_for_body = false;
  for (size_t bytes_used = 0;;) {
    const size_t available = input.size();
    if (const auto error = Feed(parser, input)) co_return Unreadable(error);
    if (parser.is_done()) co_return TakeRequest(parser);
    bytes_used += available - input.size();
    if (bytes_used + input.size() > kMaxWireBytes) co_return Unreadable(beast::error::body_limit);

    const bool waits_to_be_asked =
        parser.is_header_done() &&
        boost::beast::iequals(parser.get()[beast::field::expect], "100-continue");
    if (waits_to_be_asked && !std::exchange(asked_for_body, true)) {
      co_await socket.Write("HTTP/1.1 100 Continue\r\n\r\n", until);
      continue;
    }
    const Socket::Arrival arrival = co_await socket.ReadMore(until, /*idle=*/false);
    if (arrival == Socket::Arrival::kEnded) co_return std::nullopt;
    if (arrival == Socket::Arrival::kTooLate || clock.SteadyNow() > until) {
      co_return Unreadable(
          408, "The request did not arrive whole within " + absl::FormatDuration(patience) + ".");
    }
  }
}

std::string_view StatusPhrase(int status) {
  const auto phrase = beast::obsolete_reason(beast::int_to_status(status));
  return {phrase.data(), phrase.size()};
}

}  // namespace tictactoe::service
