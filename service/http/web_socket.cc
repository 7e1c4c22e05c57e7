#include "service/http/web_socket.h"

#include <boost/beast/websocket.hpp>
#include <deque>

#include "service/http/socket.h"

namespace tictactoe::service {
namespace {

namespace websocket = boost::beast::websocket;
using boost::system::error_code;

// Beast pings after half of this, which is within the minute that proxies usually allow.
constexpr std::chrono::seconds kLongestSilence(40);
constexpr std::chrono::seconds kLongestHandshake(2);

// Makes a plain socket and a TLS one the same type, so that Beast's code is compiled once.
// NOLINTBEGIN(readability-identifier-naming): Asio and Beast choose these names.
struct EitherStream {
  using executor_type = Socket::Executor;
  executor_type get_executor() const { return socket.executor(); }

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    // A caller may send its first frames with its request for the upgrade.
    if (const size_t early = boost::asio::buffer_copy(buffers, socket.input().data()); early > 0) {
      socket.input().consume(early);
      post(get_executor(),
           boost::beast::bind_front_handler(Keep(std::move(handler)), error_code(), early));
      return;
    }
    socket.Visit([&](auto& stream) { stream.async_read_some(buffers, Keep(std::move(handler))); });
  }
  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    socket.Visit([&](auto& stream) { stream.async_write_some(buffers, Keep(std::move(handler))); });
  }

  // Nobody waits for Beast's own pings, so each operation keeps alive what it uses.
  template <typename Handler>
  auto Keep(Handler handler) const {
    return [kept = owner.lock(), handler = std::move(handler)](
               const error_code& error, size_t bytes) mutable { handler(error, bytes); };
  }

  Socket& socket;
  std::weak_ptr<void> owner = {};
};

void beast_close_socket(EitherStream& stream) { stream.socket.Cut(); }

// Socket::Close does this part, as for any other connection.
template <typename Handler>
void async_teardown(boost::beast::role_type /*role*/, EitherStream& stream, Handler handler) {
  post(stream.get_executor(), boost::beast::bind_front_handler(std::move(handler), error_code()));
}
// NOLINTEND(readability-identifier-naming)

// `start` is given a handler, and begins an operation.
template <typename Start>
Task<error_code> AwaitOperation(Start start) {
  error_code outcome;
  Rendezvous done;
  start([&](const error_code& error, size_t /*bytes*/ = 0) {
    outcome = error;
    done.Finish();
  });
  co_await done.Wait();
  co_return outcome;
}

}  // namespace

// It is shared, because other threads post to it.
class WebSocket::State : public std::enable_shared_from_this<State> {
 public:
  explicit State(Socket& connection)
      : socket(connection.shared_from_this()),
        stream(EitherStream{connection}),
        change(connection.executor(), std::chrono::steady_clock::time_point::max()) {}

  void Post(void (State::*step)()) {
    post(socket->executor(), std::bind_front(step, shared_from_this()));
  }
  void Wake() { change.cancel(); }

  void Cut() {
    socket->Cut();
    End();
  }

  void End() {
    ended = true;
    Wake();
  }

  void StartWriting() {
    if (!std::exchange(writing, true)) writers.Spawn(WriteAll());
  }

  const std::shared_ptr<Socket> socket;
  websocket::stream<EitherStream, /*deflateSupported=*/false> stream;
  boost::asio::steady_timer change;  // Never expires. Cancelling it wakes whoever waits for room.
  std::deque<std::string> unsent;
  size_t unsent_bytes = 0;
  std::optional<Farewell> farewell;
  bool ended = false;
  TaskGroup writers;

 private:
  Task<> WriteAll() {
    const auto write = [this](auto handler) {
      stream.async_write(boost::asio::buffer(unsent.front()), handler);
    };
    while (!unsent.empty() && !ended) {
      if (const error_code error = co_await AwaitOperation(write); error) End();
      unsent_bytes -= unsent.front().size();
      unsent.pop_front();
      if (unsent_bytes < kMaxUnsentBytes) Wake();
    }
    if (farewell && !ended) {
      const auto close = [this](auto handler) {
        stream.async_close(static_cast<websocket::close_code>(*farewell), handler);
      };
      co_await AwaitOperation(close);
      End();
    }
    writing = false;
  }

  bool writing = false;
};

WebSocket::WebSocket(Socket& socket) : state_(std::make_shared<State>(socket)) {
  state_->stream.next_layer().owner = state_;
  state_->stream.set_option(websocket::stream_base::timeout{.handshake_timeout = kLongestHandshake,
                                                            .idle_timeout = kLongestSilence,
                                                            .keep_alive_pings = true});
  const auto name_no_library = [](websocket::response_type& response) {
    response.set(boost::beast::http::field::server, "tictactoe");
  };
  state_->stream.set_option(websocket::stream_base::decorator(name_no_library));
  state_->stream.read_message_max(kMaxMessageBytes);
  state_->stream.auto_fragment(false);
}

WebSocket::~WebSocket() = default;

Task<bool> WebSocket::Accept(const HttpRequest& request) {
  websocket::request_type upgrade(boost::beast::http::verb::get, "/", 11);
  for (const auto& [name, value] : request.headers) upgrade.set(name, value);
  state_->socket->LiftLimits();
  const auto accept = [&](auto handler) { state_->stream.async_accept(upgrade, handler); };
  const error_code error = co_await AwaitOperation(accept);
  co_return !error;
}

Task<std::optional<std::string>> WebSocket::Read() {
  std::string message;
  auto buffer = boost::asio::dynamic_buffer(message);
  const auto read = [&](auto handler) { state_->stream.async_read(buffer, handler); };
  const error_code error = co_await AwaitOperation(read);
  if (!error) co_return message;
  state_->End();
  co_return std::nullopt;
}

void WebSocket::Write(std::string message) {
  if (state_->ended || state_->farewell) return;
  state_->unsent_bytes += message.size();
  state_->unsent.push_back(std::move(message));
  state_->StartWriting();
}

Task<bool> WebSocket::AwaitRoom(std::stop_token stop) {
  State& state = *state_;
  const std::stop_callback on_stop(stop, [&state] { state.Post(&State::Wake); });
  const auto wait = [&state](auto handler) { state.change.async_wait(handler); };
  while (state.unsent_bytes >= kMaxUnsentBytes && !state.ended && !stop.stop_requested()) {
    co_await AwaitOperation(wait);
  }
  co_return state.unsent_bytes < kMaxUnsentBytes && !state.ended;
}

void WebSocket::Close(Farewell why) {
  if (state_->farewell) return;
  state_->farewell = why;
  state_->StartWriting();
}

void WebSocket::Cut() { state_->Post(&State::Cut); }

Task<> WebSocket::Join() {
  // A write to a peer who has stopped reading would never end.
  if (!state_->unsent.empty()) state_->Cut();
  co_await state_->writers.Join();
}

}  // namespace tictactoe::service
