#include "service/rpc/adapter.h"

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/impl/rpc_service_method.h>

#include <deque>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "service/api/status_message.h"
#include "service/base/loop.h"
#include "service/rpc/ending_streams.h"

namespace tictactoe::service {
namespace {

using google::protobuf::Message;
using grpc::ByteBuffer;
using grpc::CallbackServerContext;

// A connection has many calls. The limit on those bounds its small replies, and this the rest.
constexpr int64_t kSmallReplyBytes = 16 << 10;
constexpr int64_t kMaxUnsentOnAConnection = 32 << 20;

SteadyTime DeadlineOf(const CallbackServerContext& context, const Clock& clock) {
  if (context.deadline() == std::chrono::system_clock::time_point::max()) return kNever;
  return clock.After(absl::FromChrono(context.deadline()) - absl::Now());
}

// A game's watchers are sent one message in turn, and so can share one copy of it.
grpc::Slice SliceOf(Bytes message) {
  thread_local Bytes last_message;
  thread_local grpc::Slice last_slice;
  if (message != last_message) {
    last_slice = grpc::Slice(*message);
    last_message = std::move(message);
  }
  return last_slice;
}

// One call in flight. It frees itself when gRPC is done with it.
template <typename Reactor>
class GrpcCall : public Reactor, public Exchange {
 public:
  GrpcCall(CallbackServerContext& context, const ByteBuffer& request)
      : context_(context), request_(request) {}

  // From the wire to the API, and back.
  Task<> Run(Api& api, const Api::Method& method, const Clock& clock) {
    Call call = {.peer = AddressOf(context_),
                 .arrival = clock.Now(),
                 .deadline = DeadlineOf(context_, clock),
                 .stop = stopper.get_token()};
    const absl::Status status = co_await api.Serve(method, call, *this);
    // The replies to one commit are all made first and then sent together, which wakes the threads
    // at both ends less often.
    co_await Loop::EndOfJob();
    End(context_, ToGrpc(status, context_));
  }

 protected:
  // Between these, gRPC holds a message that the caller may never take. Only cancelling frees it.
  void BeginSending() {
    sending_ = true;
    if (stopper.stop_requested()) context_.TryCancel();
  }
  void EndSending() { sending_ = false; }

 private:
  struct Canceller {
    void operator()() const {
      if (call->sending_) call->context_.TryCancel();
    }
    GrpcCall* call;
  };

  virtual void End(const CallbackServerContext& context, const grpc::Status& status) = 0;

  std::string header(std::string_view name) const override { return HeaderOf(context_, name); }

  absl::Status ReadRequest(Message& request) override {
    // Reading empties the buffer, which frees it while a long call goes on.
    auto* bytes = const_cast<ByteBuffer*>(&request_);
    if (grpc::GenericDeserialize<grpc::ProtoBufferReader, Message>(bytes, &request).ok())
      return absl::OkStatus();
    return InvalidField("request", "It could not be parsed as a " +
                                       std::string(request.GetDescriptor()->name()) +
                                       ". Send a whole message, with its text in UTF-8.");
  }

  void OnCancel() override { stopper.request_stop(); }
  void OnDone() override { delete this; }

  CallbackServerContext& context_;
  const ByteBuffer& request_;
  std::atomic<bool> sending_ = false;
  const std::stop_callback<Canceller> on_stop_{stopper.get_token(), Canceller{this}};
};

class UnaryCall final : public GrpcCall<grpc::ServerUnaryReactor> {
 public:
  UnaryCall(CallbackServerContext& context, const ByteBuffer& request, ByteBuffer& response,
            FairShare& by_connection)
      : GrpcCall(context, request), response_(response), by_connection_(by_connection) {}

 private:
  void End(const CallbackServerContext& context, const grpc::Status& status) override {
    if (response_bytes > kSmallReplyBytes) {
      by_connection_.Take(context.peer(), on_connection_, stopper, *response_bytes);
    }
    if (status.ok()) BeginSending();
    Finish(status);
  }

  int64_t Respond(const Message& response) override {
    grpc::Slice slice(response.ByteSizeLong());
    response.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
    ByteBuffer bytes(&slice, 1);
    response_.Swap(&bytes);
    return static_cast<int64_t>(slice.size());
  }

  // Neither reaction blocks, so gRPC need not wake another thread for them.
  bool InternalInlineable() override { return true; }

  ByteBuffer& response_;
  FairShare& by_connection_;
  FairShare::Holding on_connection_;
};

class StreamCall final : public GrpcCall<grpc::ServerWriteReactor<ByteBuffer>> {
 public:
  StreamCall(CallbackServerContext& context, const ByteBuffer& request, EndingStreams& ending)
      : GrpcCall(context, request), ending_(ending) {}
  ~StreamCall() override { ending_.Freed(peer_); }

 private:
  void End(const CallbackServerContext& context, const grpc::Status& status) override {
    peer_ = context.peer();
    ending_.End(peer_, [this, status] { Finish(status); });
  }

  Task<absl::Status> Send(Bytes message) override { return Write(SliceOf(std::move(message)), {}); }
  Task<absl::Status> SendWithNext(Bytes message) override {
    // The first write carries the headers, and would never end if gRPC held it back.
    if (!write_ok_) return Send(std::move(message));
    return Write(SliceOf(std::move(message)), grpc::WriteOptions().set_buffer_hint());
  }

  Task<absl::Status> Write(grpc::Slice slice, grpc::WriteOptions options) {
    const ByteBuffer bytes(&slice, 1);
    Rendezvous written;
    written_ = &written;
    BeginSending();
    StartWrite(&bytes, options);
    co_await written.Wait();
    EndSending();
    co_return write_ok_ ? absl::OkStatus() : absl::CancelledError();
  }

  void OnWriteDone(bool ok) override {
    write_ok_ = ok;
    written_->Finish();
  }

  EndingStreams& ending_;
  std::string peer_;
  Rendezvous* written_ = nullptr;
  bool write_ok_ = false;
};

// Registers each method as a generated service would, but from the descriptors.
class GrpcService final : public grpc::Service {
 public:
  GrpcService(const google::protobuf::ServiceDescriptor& service, Api& api, const Clock& clock)
      : api_(api), clock_(clock) {
    using grpc::internal::RpcMethod;
    for (const Api::Method& method : api.methods()) {
      if (method.descriptor->service() != &service) continue;
      const int index = static_cast<int>(paths_.size());
      const std::string& path = paths_.emplace_back(
          absl::StrCat("/", service.full_name(), "/", method.descriptor->name()));
      const bool streams = method.descriptor->server_streaming();
      const auto type = streams ? RpcMethod::SERVER_STREAMING : RpcMethod::NORMAL_RPC;
      AddMethod(new grpc::internal::RpcServiceMethod(path.c_str(), type, nullptr));
      MarkMethodRawCallback(index, streams ? NewStreamHandler(method) : NewUnaryHandler(method));
    }
  }

 private:
  grpc::internal::MethodHandler* NewUnaryHandler(const Api::Method& method) {
    return new grpc::internal::CallbackUnaryHandler<ByteBuffer, ByteBuffer>(
        [this, &method](CallbackServerContext* context, const ByteBuffer* request,
                        ByteBuffer* response) {
          auto* call = new UnaryCall(*context, *request, *response, by_connection_);
          call->Run(api_, method, clock_).Detach();
          return call;
        });
  }

  grpc::internal::MethodHandler* NewStreamHandler(const Api::Method& method) {
    return new grpc::internal::CallbackServerStreamingHandler<ByteBuffer, ByteBuffer>(
        [this, &method](CallbackServerContext* context, const ByteBuffer* request) {
          auto* call = new StreamCall(*context, *request, ending_);
          call->Run(api_, method, clock_).Detach();
          return call;
        });
  }

  Api& api_;
  const Clock& clock_;
  EndingStreams ending_;
  FairShare by_connection_{INT64_MAX, FairShare::kEvictOldest, kMaxUnsentOnAConnection};
  std::deque<std::string> paths_;  // gRPC keeps pointers into these.
};

}  // namespace

std::unique_ptr<grpc::Service> NewGrpcService(const google::protobuf::ServiceDescriptor& service,
                                              Api& api, const Clock& clock) {
  return std::make_unique<GrpcService>(service, api, clock);
}

grpc::Status ToGrpc(const absl::Status& status, CallbackServerContext& context) {
  if (status.ok()) return grpc::Status::OK;
  const std::string reason = ReasonName(status);
  if (!reason.empty()) context.AddTrailingMetadata("tictactoe-reason", reason);
  const google::rpc::Status details = ToMessage(status);
  return {static_cast<grpc::StatusCode>(status.code()), details.message(),
          details.SerializeAsString()};
}

std::string HeaderOf(const grpc::ServerContextBase& context, std::string_view name) {
  const auto [first, end] = context.client_metadata().equal_range({name.data(), name.size()});
  std::string joined;
  for (auto header = first; header != end; ++header) {
    if (header != first) joined += ", ";
    joined.append(header->second.data(), header->second.size());
  }
  return joined;
}

// gRPC gives a URI: "ipv4:127.0.0.1:80" or "ipv6:%5B::1%5D:80".
std::string AddressOf(const grpc::ServerContextBase& context) {
  std::string peer = context.peer();
  if (peer.starts_with("ipv6:")) absl::StrReplaceAll({{"%5B", "["}, {"%5D", "]"}}, &peer);
  return std::string(HostOf(std::string_view(peer).substr(peer.find(':') + 1)));
}

}  // namespace tictactoe::service
