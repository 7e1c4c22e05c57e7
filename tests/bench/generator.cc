#include "tests/bench/generator.h"

#include <nghttp2/nghttp2.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <iostream>
#include <unordered_map>

#include "tests/support/process.h"

namespace tictactoe::bench {

void Require(bool condition, const char* premise) {
  if (condition) return;
  std::cerr << "The benchmark needs that " << premise << ".\n";
  std::abort();
}

class Generator::Connection {
 public:
  Connection(Generator& generator, int port, bool reads, const std::string& key)
      : generator_(generator),
        socket_(testing::Connect(port)),
        authorization_(key.empty() ? "" : "Bearer " + key) {
    Require(socket_ >= 0, "the server accepts connections");
    nghttp2_session_callbacks* callbacks = nullptr;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, OnHeader);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, OnData);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, OnClose);
    nghttp2_session_client_new(&session_, callbacks, this);
    nghttp2_session_callbacks_del(callbacks);
    const nghttp2_settings_entry window = {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE,
                                           reads ? 1U << 22 : 0};
    nghttp2_submit_settings(session_, 0, &window, 1);
    nghttp2_session_set_local_window_size(session_, 0, 0, 1 << 30);
    epoll_event readable = {EPOLLIN, {this}};
    epoll_ctl(generator_.epoll_, EPOLL_CTL_ADD, socket_, &readable);
    generator_.may_send_.insert(this);
  }

  ~Connection() {
    generator_.may_send_.erase(this);
    nghttp2_session_del(session_);
    close(socket_);
  }

  Cancel Open(const std::string& path, const google::protobuf::MessageLite& request,
              Handlers handlers) {
    const auto header = [](std::string_view name, std::string_view value) {
      const auto bytes = [](std::string_view text) {
        return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
      };
      return nghttp2_nv{bytes(name), bytes(value), name.size(), value.size(), 0};
    };
    const std::array headers = {header(":method", "POST"),
                                header(":scheme", "http"),
                                header(":path", path),
                                header(":authority", "localhost"),
                                header("content-type", "application/grpc"),
                                header("te", "trailers"),
                                header("authorization", authorization_)};
    const size_t count = headers.size() - (authorization_.empty() ? 1 : 0);
    const nghttp2_data_provider body = {.read_callback = Provide};
    const int id = nghttp2_submit_request(session_, nullptr, headers.data(), count, &body, nullptr);
    Stream& stream = streams_[id] = {std::move(handlers), std::string(kPrefix, '\0')};
    request.AppendToString(&stream.unsent);
    const uint32_t size = htonl(stream.unsent.size() - kPrefix);
    std::memcpy(&stream.unsent[1], &size, sizeof(size));
    generator_.may_send_.insert(this);
    return [this, id] {
      generator_.may_send_.insert(this);
      if (streams_.contains(id)) nghttp2_submit_rst_stream(session_, 0, id, NGHTTP2_CANCEL);
    };
  }

  // Gives whether the socket has taken all.
  bool Send() {
    const uint8_t* data = nullptr;
    for (ssize_t size = 0; (size = nghttp2_session_mem_send(session_, &data)) > 0;)
      unsent_.append(reinterpret_cast<const char*>(data), size);
    if (!unsent_.empty()) {
      const ssize_t sent = send(socket_, unsent_.data(), unsent_.size(), MSG_DONTWAIT);
      unsent_.erase(0, std::max<ssize_t>(sent, 0));
    }
    return unsent_.empty();
  }

  void Receive() {
    std::array<uint8_t, 65536> buffer;
    const ssize_t size = read(socket_, buffer.data(), buffer.size());
    Require(size > 0 && nghttp2_session_mem_recv(session_, buffer.data(), size) == size,
            "the server keeps its connections");
    generator_.may_send_.insert(this);
  }

 private:
  static constexpr size_t kPrefix = 5;  // A flag and a length start each gRPC message.

  struct Stream {
    Handlers handlers;
    std::string unsent;
    std::string unread;
    int code = 1;  // CANCELLED, unless the trailers say otherwise.
  };

  static Stream& Find(void* self, int id) { return static_cast<Connection*>(self)->streams_[id]; }

  static ssize_t Provide(nghttp2_session* /*session*/, int32_t id, uint8_t* out, size_t room,
                         uint32_t* flags, nghttp2_data_source* /*source*/, void* self) {
    std::string& unsent = Find(self, id).unsent;
    const size_t size = unsent.copy(reinterpret_cast<char*>(out), room);
    if (unsent.erase(0, size).empty()) *flags |= NGHTTP2_DATA_FLAG_EOF;
    return static_cast<ssize_t>(size);
  }

  static int OnHeader(nghttp2_session* /*session*/, const nghttp2_frame* frame, const uint8_t* name,
                      size_t /*name_size*/, const uint8_t* value, size_t /*value_size*/,
                      uint8_t /*flags*/, void* self) {
    if (std::strcmp(reinterpret_cast<const char*>(name), "grpc-status") == 0)
      Find(self, frame->hd.stream_id).code = std::stoi(reinterpret_cast<const char*>(value));
    return 0;
  }

  static int OnData(nghttp2_session* /*session*/, uint8_t /*flags*/, int32_t id,
                    const uint8_t* data, size_t size, void* self) {
    Stream& stream = Find(self, id);
    std::string& unread = stream.unread.append(reinterpret_cast<const char*>(data), size);
    for (uint32_t length = 0; unread.size() >= kPrefix; unread.erase(0, kPrefix + length)) {
      std::memcpy(&length, &unread[1], sizeof(length));
      length = ntohl(length);
      if (unread.size() < kPrefix + length) break;
      stream.handlers.on_message(std::string_view(unread).substr(kPrefix, length));
    }
    return 0;
  }

  static int OnClose(nghttp2_session* /*session*/, int32_t id, uint32_t /*error*/, void* self) {
    const auto stream = static_cast<Connection*>(self)->streams_.extract(id);
    if (stream) stream.mapped().handlers.on_end(stream.mapped().code);
    return 0;
  }

  Generator& generator_;
  const int socket_;
  const std::string authorization_;
  nghttp2_session* session_ = nullptr;
  std::unordered_map<int, Stream> streams_;
  std::string unsent_;
};

Generator::Generator() : epoll_(epoll_create1(EPOLL_CLOEXEC)) {}
Generator::~Generator() { close(epoll_); }

int Generator::Connect(const std::string& address, int connections, bool reads,
                       const std::string& key) {
  auto& target = targets_.emplace_back();
  const int port = std::stoi(address.substr(address.rfind(':') + 1));
  while (std::ssize(target) < connections)
    target.push_back(std::make_unique<Connection>(*this, port, reads, key));
  return static_cast<int>(targets_.size()) - 1;
}

void Generator::Disconnect(int target) { targets_[target].clear(); }

Generator::Cancel Generator::Call(int target, const char* method,
                                  const google::protobuf::MessageLite& request, Handlers handlers) {
  Connection& connection = *targets_[target][calls_++ % targets_[target].size()];
  return connection.Open(std::string("/tictactoe.v1.") + method, request, std::move(handlers));
}

void Generator::Step(Clock::time_point limit) {
  std::erase_if(may_send_, std::mem_fn(&Connection::Send));
  // A socket that is full is tried again soon.
  if (!may_send_.empty()) limit = std::min(limit, Clock::now() + std::chrono::microseconds(200));
  const int64_t nanos = std::max<int64_t>((limit - Clock::now()).count(), 0);
  const timespec wait = {nanos / 1'000'000'000, nanos % 1'000'000'000};
  std::array<epoll_event, 256> events;
  const int count = epoll_pwait2(epoll_, events.data(), events.size(), &wait, nullptr);
  for (int i = 0; i < count; ++i) static_cast<Connection*>(events[i].data.ptr)->Receive();
}

void Generator::RunUntil(const std::function<bool()>& done) {
  for (const auto limit = Clock::now() + std::chrono::minutes(3); !done();) {
    Require(Clock::now() < limit, "the server answers");
    Step(Clock::now() + std::chrono::milliseconds(5));
  }
}

}  // namespace tictactoe::bench
