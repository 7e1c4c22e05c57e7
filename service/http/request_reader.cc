#include "service/http/request_reader.h"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "service/game/refusal.h"

namespace tictactoe::service {
namespace {

namespace beast = boost::beast::http;
using RequestParser = beast::request_parser<beast::string_body>;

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
  if (error == beast::error::body_limit) {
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

// Takes from `input` what the parser can use. The head is taken as soon as it is whole, since Beast
// adds a body's trailers to it, and no proxy has vouched for those.
boost::beast::error_code Feed(RequestParser& parser, std::string& input, Incoming& incoming) {
  boost::beast::error_code error;
  size_t used = 0;
  while (!error && used < input.size() && !parser.is_done()) {
    const bool in_head = !parser.is_header_done();
    used += parser.put(boost::asio::buffer(input.data() + used, input.size() - used), error);
    // A Content-Length that is too large fails the head, but the refusal needs its Origin.
    const bool head_is_whole = error ? error == beast::error::body_limit : parser.is_header_done();
    if (!in_head || !head_is_whole) continue;
    if (const auto unfit = TakeHead(parser, incoming)) error = unfit;
  }
  input.erase(0, used);
  if (error == beast::error::need_more) error.clear();
  return error;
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
  Incoming incoming;
  bool asked_for_body = false;
  for (size_t bytes_used = 0;;) {
    const size_t available = input.size();
    boost::beast::error_code error = Feed(parser, input, incoming);
    bytes_used += available - input.size();
    const bool too_long = !parser.is_done() && bytes_used + input.size() > kMaxWireBytes;
    if (!error && too_long) error = beast::error::body_limit;
    if (error) incoming.refusal = Unreadable(error);
    if (error || parser.is_done()) break;

    const bool waits_to_be_asked =
        absl::EqualsIgnoreCase(std::string(incoming.request.header("expect")), "100-continue");
    if (waits_to_be_asked && !std::exchange(asked_for_body, true)) {
      co_await socket.Write("HTTP/1.1 100 Continue\r\n\r\n", "", until);
      continue;
    }
    const Socket::Arrival arrival = co_await socket.ReadMore(until, /*idle=*/false);
    if (arrival == Socket::Arrival::kEnded) co_return std::nullopt;
    if (arrival == Socket::Arrival::kTooLate || clock.SteadyNow() > until) {
      incoming.refusal = Unreadable(
          408, "The request did not arrive whole within " + absl::FormatDuration(patience) + ".");
      break;
    }
  }
  incoming.request.body = std::move(parser.get().body());
  co_return incoming;
}

std::string_view StatusPhrase(int status) {
  const auto phrase = beast::obsolete_reason(beast::int_to_status(status));
  return {phrase.data(), phrase.size()};
}

}  // namespace tictactoe::service
