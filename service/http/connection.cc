#include "service/http/connection.h"

#include "absl/strings/str_cat.h"
#include "service/http/events.h"
#include "service/json/json.h"

namespace tictactoe::service {
namespace {

constexpr absl::Duration kLongestRequest = absl::Seconds(10);
// A connection over the limit is kept only long enough to be told so.
constexpr absl::Duration kLongestRefusal = absl::Seconds(1);
constexpr size_t kMaxBytesHeldBack = 32 << 10;
constexpr size_t kUsualJsonBytes = 2 << 10;

}  // namespace

// The API may call this on any thread, so whatever touches the socket first goes to its thread.
class HttpConnection::RpcExchange final : public Exchange {
 public:
  RpcExchange(HttpConnection& connection, const Route& route, Incoming& incoming)
      : connection_(connection), route_(route), incoming_(incoming) {}

  // Sends what is left to send of a call that has ended with `status`.
  Task<bool> Finish(const absl::Status& status) {
    if (!streaming_) return connection_.Send(incoming_, WholeResponse(status));
    if (incoming_.request.method == "HEAD") return connection_.Write("");
    Append(EncodeLastEvent(status));
    if (incoming_.takes_chunks) unsent_ += "0\r\n\r\n";
    return connection_.Write(unsent_);
  }

 private:
  std::string header(std::string_view name) const override {
    return std::string(incoming_.request.header(name));
  }

  absl::Status ReadRequest(google::protobuf::Message& request) override {
    absl::Status status = ReadRpcRequest(route_, incoming_.request, request);
    std::string().swap(incoming_.request.body);  // A stream would hold it for hours.
    return status;
  }

  int64_t Respond(const google::protobuf::Message& response) override {
    unsent_.reserve(kUsualJsonBytes);
    WriteJson(response, unsent_);
    return static_cast<int64_t>(unsent_.capacity());
  }

  Encoder encoder() const override { return EncodeEvent; }

  Task<absl::Status> Begin() override {
    co_await connection_.thread_.Enter();
    HttpResponse response;
    response.AddHeader("Content-Type", "text/event-stream");
    response.AddHeader("Cache-Control", "no-store");
    response.AddHeader("X-Accel-Buffering", "no");  // Asks a proxy to pass each event on at once.
    if (incoming_.takes_chunks) response.AddHeader("Transfer-Encoding", "chunked");
    unsent_ = connection_.Head(incoming_, response);
    streaming_ = true;
    CO_RETURN_IF_ERROR(co_await Flush());
    co_return incoming_.request.method == "HEAD" ? absl::CancelledError() : absl::OkStatus();
  }

  Task<absl::Status> Send(Bytes event) override {
    Append(*event);
    return Flush();
  }

  Task<absl::Status> SendWithNext(Bytes event) override {
    Append(*event);
    if (unsent_.size() < kMaxBytesHeldBack) co_return absl::OkStatus();
    co_return co_await Flush();
  }

  void Append(const std::string& event) {
    if (incoming_.takes_chunks) {
      absl::StrAppend(&unsent_, absl::Hex(event.size()), "\r\n", event, "\r\n");
    } else {
      unsent_ += event;
    }
  }

  Task<absl::Status> Flush() {
    co_await connection_.thread_.Enter();
    const std::string bytes = std::exchange(unsent_, {});
    const bool written = co_await connection_.Write(bytes);
    co_return written ? absl::OkStatus() : absl::CancelledError();
  }

  HttpResponse WholeResponse(const absl::Status& status) {
    if (!status.ok()) return RefusalResponse(status);
    // This is what stops a browser's EventSource from asking again.
    if (route_.rpc->server_streaming())
      return {.status = 204, .headers = "Cache-Control: no-store\r\n"};
    return JsonResponse(std::move(unsent_));
  }

  HttpConnection& connection_;
  const Route& route_;
  Incoming& incoming_;
  std::string unsent_;
  bool streaming_ = false;
};

HttpConnection::HttpConnection(const Context& context, SocketThread& thread, Descriptor connection,
                               SSL_CTX* tls)
    : context_(context),
      thread_(thread),
      socket_(thread, std::move(connection), tls),
      too_old_(context.max_age == absl::ZeroDuration() ? kNever
                                                       : context.clock.After(context.max_age)) {}

Task<> HttpConnection::Run(const absl::Status& admission) {
  const absl::Duration idle = admission.ok() ? context_.max_idle : kLongestRefusal;
  const absl::Duration patience = std::min(idle, kLongestRequest);
  bool open = co_await socket_.Handshake(context_.clock.After(patience));
  bool linger = false;
  while (open) {
    std::optional<Incoming> incoming = co_await ReadIncoming(socket_, idle, patience);
    if (!incoming) break;
    if (!admission.ok()) incoming->refusal = RefusalResponse(admission);
    const bool written = co_await Answer(*incoming);
    open = written && incoming->keep_alive;
    linger = written && !open;
  }
  co_await socket_.Close(linger);
}

Task<bool> HttpConnection::Answer(Incoming& incoming) {
  if (incoming.refusal) {
    incoming.keep_alive = false;
    return Send(incoming, *incoming.refusal);
  }
  auto dispatched = context_.site.Dispatch(incoming.request);
  if (const Route** route = std::get_if<const Route*>(&dispatched))
    return CallRpc(**route, incoming);
  return Send(incoming, std::get<HttpResponse>(std::move(dispatched)));
}

// From the wire to the API, and back.
Task<bool> HttpConnection::CallRpc(const Route& route, Incoming& incoming) {
  RpcExchange exchange(*this, route, incoming);
  Call call = {.peer = socket_.peer(),
               .arrival = context_.clock.Now(),
               .stop = exchange.stopper.get_token()};
  socket_.StopIfPeerLeaves(exchange.stopper);
  const absl::Status status = co_await context_.api.Serve(*route.target, call, exchange);
  co_await thread_.Enter();
  co_return co_await exchange.Finish(status);
}

Task<bool> HttpConnection::Send(Incoming& incoming, HttpResponse response) {
  const bool has_body = response.status != 204 && response.status != 304;
  const std::string_view body = response.file.empty() ? response.body : response.file;
  if (has_body) response.AddHeader("Content-Length", std::to_string(body.size()));
  const std::string head = Head(incoming, response);
  co_return co_await Write(head, incoming.request.method == "HEAD" ? "" : body);
}

Task<bool> HttpConnection::Write(std::string_view bytes, std::string_view more) {
  return socket_.Write(bytes, more, context_.clock.After(context_.max_idle));
}

std::string HttpConnection::Head(Incoming& incoming, HttpResponse& response) const {
  context_.metrics.RecordHttpResponse(response.status);
  context_.site.origins().AddCorsHeaders(incoming.request, response);
  if (socket_.draining() || context_.clock.SteadyNow() >= too_old_) incoming.keep_alive = false;
  const std::string_view phrase = StatusPhrase(response.status);
  return absl::StrCat(
      "HTTP/1.1 ", response.status, " ", absl::string_view(phrase.data(), phrase.size()), "\r\n",
      response.headers, incoming.keep_alive ? "" : "Connection: close\r\n",
      absl::FormatTime("Date: %a, %d %b %Y %T GMT\r\n", context_.clock.Now(), absl::UTCTimeZone()),
      "X-Content-Type-Options: nosniff\r\n\r\n");
}

}  // namespace tictactoe::service
