#include "service/http/socket_calls.h"

#include <map>

#include "service/http/frames.h"
#include "service/http/socket.h"
#include "service/http/web_socket.h"
#include "service/json/json.h"

namespace tictactoe::service {
namespace {

constexpr int kMaxCallsInFlight = 256;

// One call. The API may call it on any thread, so whatever touches the socket first goes to that
// one's.
class SocketExchange final : public Exchange {
 public:
  SocketExchange(SocketThread& thread, WebSocket& socket, const HttpRequest& upgrade, Frame frame)
      : thread_(thread), socket_(socket), upgrade_(upgrade), frame_(std::move(frame)) {}

  std::string TakeReply() { return std::move(reply_); }

 private:
  std::string header(std::string_view name) const override {
    return std::string(upgrade_.header(name));
  }

  absl::Status ReadRequest(google::protobuf::Message& request) override {
    const OwnedJson json = std::move(frame_.request);  // A stream would hold it for hours.
    return json ? ReadJson(*json, request) : absl::OkStatus();
  }

  int64_t Respond(const google::protobuf::Message& response) override {
    reply_ = ResponseFrame(frame_.id, EncodeJson(response));
    return static_cast<int64_t>(reply_.size());
  }

  Encoder encoder() const override { return EncodeJson; }

  Task<absl::Status> Send(Bytes message) override {
    co_await thread_.Enter();
    const bool has_room = co_await socket_.AwaitRoom(stopper.get_token());
    if (!has_room) co_return absl::CancelledError();
    socket_.Write(ResponseFrame(frame_.id, *message));
    co_return absl::OkStatus();
  }

  SocketThread& thread_;
  WebSocket& socket_;
  const HttpRequest& upgrade_;
  Frame frame_;
  std::string reply_;
};

// Runs on its socket's thread.
class SocketCalls {
 public:
  SocketCalls(const HttpContext& context, Socket& connection, HttpRequest upgrade,
              SteadyTime too_old)
      : context_(context),
        connection_(connection),
        socket_(connection),
        upgrade_(std::move(upgrade)),
        too_old_(too_old),
        idle_timer_(connection.executor()) {}

  Task<> Serve() {
    if (const bool accepted = co_await socket_.Accept(upgrade_); !accepted) co_return;
    running_.Spawn(CloseOnceIdle());
    co_await ReadFrames();
    ended_ = true;
    idle_timer_.cancel();
    // A copy, since a call that is stopped may end at once.
    for (auto&& [id, stopper] : std::map(calls_)) stopper.request_stop();
    co_await running_.Join();
    co_await socket_.Join();
  }

 private:
  // A caller who takes no replies is not listened to, so that what is queued for it stays bounded.
  Task<> ReadFrames() {
    for (bool first = true;; first = false) {
      co_await socket_.AwaitRoom({});
      const std::optional<std::string> text = co_await socket_.Read();
      if (!text) co_return;
      if (closing_) continue;
      const absl::Status taken = Take(*text, first);
      if (taken.ok()) continue;
      socket_.Write(ErrorFrame(std::nullopt, taken));
      Close(WebSocket::Farewell::kBrokenRule);
    }
  }

  // Fails if the frame can be answered under no id.
  absl::Status Take(std::string_view text, bool first) {
    ASSIGN_OR_RETURN(Frame frame, ReadFrame(text));
    const auto running = calls_.find(frame.id);
    if (frame.kind == Frame::kKey) {
      if (!first) return Refuse(Reason::kBadHttpRequest, "A key must be the first frame.");
      upgrade_.headers["authorization"] = "Bearer " + frame.text;
    } else if (frame.kind == Frame::kCancel) {
      if (running != calls_.end()) std::stop_source(running->second).request_stop();
    } else if (running != calls_.end()) {
      return Refuse(Reason::kBadHttpRequest, "A call with this id has not ended. Use a new id.");
    } else if (const absl::StatusOr<const Api::Method*> method = Admit(frame.text); method.ok()) {
      running_.Spawn(Run(**method, std::move(frame)));
    } else {
      socket_.Write(ErrorFrame(frame.id, method.status()));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<const Api::Method*> Admit(const std::string& name) const {
    if (connection_.draining()) return ShuttingDown();
    if (calls_.size() >= kMaxCallsInFlight) {
      return AtLimit("calls_per_socket", kMaxCallsInFlight,
                     "This socket has too many calls in flight. Wait for one, or open another.");
    }
    for (const Api::Method& method : context_.api.methods()) {
      if (method.descriptor->name() == name) return &method;
    }
    return Refuse(Reason::kNoSuchRoute, "No call has this name. /openapi.json lists them.");
  }

  Task<> Run(const Api::Method& method, Frame frame) {
    const CallId id = frame.id;
    SocketExchange exchange(connection_.thread(), socket_, upgrade_, std::move(frame));
    calls_.emplace(id, exchange.stopper);
    Call call = {.peer = connection_.peer(),
                 .arrival = context_.clock.Now(),
                 .stop = exchange.stopper.get_token()};
    const absl::Status status = co_await context_.api.Serve(method, call, exchange);
    co_await connection_.thread().Enter();

    // A reply counts against its caller until there is room for it and again after it.
    const std::stop_callback on_stop(call.stop, [&] {
      if (exchange.unsent.evicted()) socket_.Cut();
    });
    const bool replies = status.ok() && !method.descriptor->server_streaming();
    if (replies) {
      co_await socket_.AwaitRoom({});
      socket_.Write(exchange.TakeReply());
    } else {
      socket_.Write(status.ok() ? EndFrame(id) : ErrorFrame(id, status));
    }
    calls_.erase(id);
    has_answered_ = true;
    idle_since_ = context_.clock.SteadyNow();
    if (IsDone()) idle_timer_.cancel();
    if (replies) co_await socket_.AwaitRoom({});
  }

  // As a connection of HTTP is, it is closed only between calls.
  bool IsDone() const {
    return calls_.empty() &&
           (connection_.draining() || (has_answered_ && context_.ShouldClose(too_old_)));
  }

  Task<> CloseOnceIdle() {
    const std::stop_callback on_drain(connection_.drain(), [this] { idle_timer_.cancel(); });
    const auto max_idle = absl::ToChronoNanoseconds(context_.max_idle);
    while (!ended_) {
      const SteadyTime now = context_.clock.SteadyNow();
      const SteadyTime due = calls_.empty() ? idle_since_ + max_idle : now + max_idle;
      if (IsDone() || now >= due) break;
      Rendezvous rung;
      idle_timer_.expires_at(due);
      idle_timer_.async_wait([&rung](boost::system::error_code) { rung.Finish(); });
      co_await rung.Wait();
    }
    Close(WebSocket::Farewell::kGoingAway);
  }

  void Close(WebSocket::Farewell why) {
    closing_ = true;
    socket_.Close(why);
  }

  const HttpContext& context_;
  Socket& connection_;
  WebSocket socket_;
  HttpRequest upgrade_;
  const SteadyTime too_old_;
  std::map<CallId, std::stop_source> calls_;
  TaskGroup running_;
  boost::asio::steady_timer idle_timer_;
  SteadyTime idle_since_ = context_.clock.SteadyNow();
  bool has_answered_ = false;
  bool closing_ = false;
  bool ended_ = false;
};

}  // namespace

Task<> ServeSocketCalls(const HttpContext& context, Socket& socket, HttpRequest upgrade,
                        SteadyTime too_old) {
  SocketCalls calls(context, socket, std::move(upgrade), too_old);
  co_await calls.Serve();
}

}  // namespace tictactoe::service
