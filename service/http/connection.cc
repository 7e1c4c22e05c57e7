#include "service/http/connection.h"

#include "service/http/events.h"
#include "service/http/frames.h"
#include "service/http/socket_calls.h"
#include "service/http/wire.h"

namespace tictactoe::service {
namespace {

constexpr absl::Duration kLongestRequest = absl::Seconds(10);
// A connection over the limit is kept only long enough to be told so.
constexpr absl::Duration kLongestRefusal = absl::Seconds(1);
constexpr size_t kMaxBytesHeldBack = 32 << 10;
// A poll waits this much longer, for events that follow the first at once.
constexpr absl::Duration kPollGathering = absl::Milliseconds(5);

std::string TextField(const google::protobuf::Message& message, const std::string& name) {
  return message.GetReflection()->GetString(message,
                                            message.GetDescriptor()->FindFieldByName(name));
}

// One request and its response. The API may call it on any thread, so whatever touches the socket
// first goes to that one's.
class HttpExchange final : public Exchange {
 public:
  HttpExchange(const HttpContext& context, Socket& socket, Incoming& incoming, SteadyTime too_old)
      : context_(context), socket_(socket), incoming_(incoming), too_old_(too_old) {}

  // Gives whether all was written.
  Task<bool> Answer() {
    if (incoming_.refusal) {
      incoming_.keep_alive = false;
      return Write(*incoming_.refusal);
    }
    auto dispatched = context_.site.Dispatch(incoming_.request);
    if (auto* response = std::get_if<HttpResponse>(&dispatched)) return Write(std::move(*response));
    if (std::holds_alternative<Site::Upgrade>(dispatched)) return ServeAsSocket();
    route_ = std::get<const Route*>(dispatched);
    if (route_->target->handler.use == Use::kWatch) wait_ = PreferredWait(incoming_.request);
    return CallRpc();
  }

 private:
  Task<bool> ServeAsSocket() {
    incoming_.keep_alive = false;
    co_await ServeSocketCalls(context_, socket_, std::move(incoming_.request), too_old_);
    co_return true;
  }

  // From the wire to the API, and back.
  Task<bool> CallRpc() {
    Call call = {
        .peer = socket_.peer(), .arrival = context_.clock.Now(), .stop = stopper.get_token()};
    socket_.StopIfPeerLeaves(stopper);
    const absl::Status status = co_await context_.api.Serve(*route_->target, call, *this);
    co_await socket_.thread().Enter();
    if (poll_end_) co_return co_await Write(PollResponse(status));
    if (!streaming_) co_return co_await Write(WholeResponse(status));
    if (incoming_.request.method == "HEAD") co_return true;
    unsent_ += EncodeLastEvent(status);
    co_return (co_await Flush(/*last=*/true)).ok();
  }

  HttpResponse WholeResponse(const absl::Status& status) {
    if (!status.ok()) return RefusalResponse(status);
    if (route_->gives_file()) return FileResponse(file_type_, std::move(unsent_));
    if (!route_->rpc->server_streaming()) return JsonResponse(std::move(unsent_));
    // This is what stops a browser's EventSource from asking again.
    return {.status = 204, .headers = {{"Cache-Control", "no-store"}}};
  }

  HttpResponse PollResponse(const absl::Status& status) {
    poll_end_.reset();
    if (!absl::IsCancelled(status)) unsent_ += EncodeLastEvent(status);
    return {.headers = {{"Content-Type", "text/event-stream"}, {"Cache-Control", "no-store"}},
            .body = std::move(unsent_)};
  }

  void EndPollAfter(absl::Duration wait) {
    if (!poll_end_) poll_end_.emplace(socket_.executor());
    poll_end_->expires_after(absl::ToChronoNanoseconds(wait + kPollGathering));
    poll_end_->async_wait([call = stopper](const boost::system::error_code& error) mutable {
      if (!error) call.request_stop();
    });
  }

  // A poll's events are held, and go out as one response. A stream of state begins with an event
  // every time, so that does not end the wait, or its reader would never rest.
  Task<absl::Status> Gather(Bytes event) {
    co_await socket_.thread().Enter();
    const bool is_news = !unsent_.empty() || !IsOnlyState(*event);
    if (is_news && !std::exchange(poll_has_news_, true)) EndPollAfter(absl::ZeroDuration());
    unsent_ += *event;
    co_return unsent_.size() < kMaxBytesHeldBack ? absl::OkStatus() : absl::CancelledError();
  }

  Task<bool> Write(HttpResponse response) {
    context_.metrics.RecordHttpResponse(response.status);
    context_.site.origins().AddCorsHeaders(incoming_.request, response);
    if (socket_.draining() || context_.ShouldClose(too_old_)) incoming_.keep_alive = false;
    co_return co_await WriteResponse(socket_, incoming_, response, context_.max_idle);
  }

  Task<absl::Status> Flush(bool last = false) {
    co_await socket_.thread().Enter();
    Task<bool> write =
        WritePart(socket_, incoming_, std::exchange(unsent_, {}), last, context_.max_idle);
    const bool written = co_await write;
    co_return written ? absl::OkStatus() : absl::CancelledError();
  }

  std::string header(std::string_view name) const override {
    return std::string(incoming_.request.header(name));
  }

  absl::Status ReadRequest(google::protobuf::Message& request) override {
    absl::Status status = ReadRpcRequest(*route_, incoming_.request, request);
    std::string().swap(incoming_.request.body);  // A stream would hold it for hours.
    return status;
  }

  int64_t Respond(const google::protobuf::Message& response) override {
    if (route_->gives_file()) {
      file_type_ = TextField(response, "content_type");
      unsent_ = TextField(response, "data");
    } else {
      unsent_ = EncodeJson(response);
    }
    return static_cast<int64_t>(unsent_.capacity());
  }

  Encoder encoder() const override { return EncodeEvent; }

  Task<absl::Status> Begin() override {
    co_await socket_.thread().Enter();
    if (wait_) {
      EndPollAfter(*wait_);
      co_return absl::OkStatus();
    }
    streaming_ = true;
    HttpResponse response = {.streams = true};
    response.AddHeader("Content-Type", "text/event-stream");
    response.AddHeader("Cache-Control", "no-store");
    response.AddHeader("X-Accel-Buffering", "no");  // Asks a proxy to pass each event on at once.
    const bool written = co_await Write(std::move(response));
    const bool goes_on = written && incoming_.request.method != "HEAD";
    co_return goes_on ? absl::OkStatus() : absl::CancelledError();
  }

  Task<absl::Status> Send(Bytes event) override {
    if (wait_) return Gather(std::move(event));
    unsent_ += *event;
    return Flush();
  }

  Task<absl::Status> SendWithNext(Bytes event) override {
    if (wait_) co_return co_await Gather(std::move(event));
    unsent_ += *event;
    if (unsent_.size() < kMaxBytesHeldBack) co_return absl::OkStatus();
    co_return co_await Flush();
  }

  const HttpContext& context_;
  Socket& socket_;
  Incoming& incoming_;
  const SteadyTime too_old_;
  const Route* route_ = nullptr;
  std::string unsent_;
  std::string file_type_;
  bool streaming_ = false;
  bool poll_has_news_ = false;
  std::optional<absl::Duration> wait_;  // Set if the caller polls.
  std::optional<boost::asio::steady_timer> poll_end_;
};

}  // namespace

Task<> ServeSite(const HttpContext& context, Socket& socket, const absl::Status& admission) {
  context.metrics.CountHttpConnections(1);
  const bool ages = context.max_age != absl::ZeroDuration();
  const SteadyTime too_old = ages ? context.clock.After(context.max_age) : kNever;
  const absl::Duration idle = admission.ok() ? context.max_idle : kLongestRefusal;
  const absl::Duration patience = std::min(idle, kLongestRequest);
  const std::optional<IpAddress> peer = IpAddress::Parse(socket.peer());
  const bool tls_is_optional = peer && context.excused_from_tls.Contains(*peer);
  bool open = co_await socket.Handshake(patience, tls_is_optional);
  bool linger = false;
  while (open) {
    std::optional<Incoming> incoming = co_await ReadIncoming(socket, idle, patience);
    if (!incoming) break;
    if (!admission.ok()) incoming->refusal = RefusalResponse(admission);
    HttpExchange exchange(context, socket, *incoming, too_old);
    const bool written = co_await exchange.Answer();
    open = written && incoming->keep_alive;
    linger = written && !open;
  }
  co_await socket.Close(linger);
  context.metrics.CountHttpConnections(-1);
}

}  // namespace tictactoe::service
