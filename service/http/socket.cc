#include "service/http/socket.h"

#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <cstring>
#include <list>
#include <thread>

#include "service/net/addresses.h"

namespace tictactoe::service {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

// One timer for all of a thread's sockets costs a request less than a timer for each wait.
constexpr std::chrono::milliseconds kSweepInterval(250);
constexpr std::chrono::seconds kLinger(1);
// Requests that are sent ahead of their turn wait in the kernel beyond this.
constexpr size_t kMaxReadAhead = 16 << 10;
// What the kernel may hold, unsent, for a reader who has stalled.
constexpr int kMaxUnsentBytes = 64 << 10;

// Asio's handler for an operation that a coroutine awaits.
struct Completion {
  void operator()(const error_code& error, size_t /*bytes*/ = 0) const {
    *ok = !error;
    done->Finish();
  }

  bool* ok;
  Rendezvous* done;
};

}  // namespace

struct Socket::Parts {
  explicit Parts(SocketThread::Parts& thread);

  void StartReading();
  void OnRead(const error_code& error, size_t bytes);
  void Sweep(SteadyTime now);
  // Fails every operation that is under way.
  void Cut() {
    error_code ignored;
    tcp.close(ignored);
  }

  SocketThread::Parts& thread;
  std::list<Parts*>::iterator place;
  TcpSocket tcp;
  std::unique_ptr<asio::ssl::stream<TcpSocket&>> tls;
  std::string peer;
  std::string input;
  std::array<char, 2048> chunk;
  bool reading = false;
  bool writing = false;
  bool ended = false;
  bool idle = false;
  Rendezvous* reader = nullptr;  // Set while the coroutine waits for a read.
  std::stop_source stopper{std::nostopstate};
  SteadyTime deadline = kNever;
};

struct SocketThread::Parts {
  void SweepLater() {
    timer.expires_after(kSweepInterval);
    timer.async_wait([this](const error_code& /*error*/) {
      Sweep();
      SweepLater();
    });
  }

  void Sweep() {
    const SteadyTime now = std::chrono::steady_clock::now();
    // A socket that is swept may be destroyed, but no other.
    for (auto next = sockets.begin(); next != sockets.end();) (*next++)->Sweep(now);
  }

  asio::io_context context{1};
  asio::steady_timer timer{context};
  std::list<Socket::Parts*> sockets;
  bool draining = false;
  std::thread thread;
};

SocketThread::SocketThread() : parts_(std::make_unique<Parts>()) {}

SocketThread::~SocketThread() {
  parts_->context.stop();
  if (parts_->thread.joinable()) parts_->thread.join();
}

void SocketThread::Start() {
  parts_->SweepLater();
  parts_->thread = std::thread([this] { parts_->context.run(); });
}

bool SocketThread::Entry::await_ready() const {
  return thread->parts_->context.get_executor().running_in_this_thread();
}

void SocketThread::Entry::await_suspend(std::coroutine_handle<> waiter) const {
  asio::post(thread->parts_->context, [waiter] { waiter.resume(); });
}

void SocketThread::Drain() {
  asio::post(parts_->context, [this] {
    parts_->draining = true;
    parts_->Sweep();
  });
}

void SocketThread::CutAll() {
  asio::post(parts_->context, [this] {
    for (Socket::Parts* socket : parts_->sockets) socket->Cut();
  });
}

Socket::Parts::Parts(SocketThread::Parts& thread)
    : thread(thread),
      place(thread.sockets.insert(thread.sockets.end(), this)),
      tcp(thread.context) {}

void Socket::Parts::StartReading() {
  if (ended || std::exchange(reading, true)) return;
  const auto on_read = [this](const error_code& error, size_t bytes) { OnRead(error, bytes); };
  if (tls) {
    tls->async_read_some(asio::buffer(chunk), on_read);
  } else {
    tcp.async_read_some(asio::buffer(chunk), on_read);
  }
}

// Waking the coroutine, or stopping its call, may destroy this socket.
void Socket::Parts::OnRead(const error_code& error, size_t bytes) {
  reading = false;
  ended = error.failed();
  input.append(chunk.data(), bytes);
  if (reader != nullptr) {
    std::exchange(reader, nullptr)->Finish();
  } else if (ended) {
    std::stop_source(stopper).request_stop();
  } else if (input.size() < kMaxReadAhead) {
    StartReading();
  }
}

void Socket::Parts::Sweep(SteadyTime now) {
  // The end of the connection is otherwise seen only by a read.
  pollfd hang_up = {tcp.native_handle(), POLLRDHUP, 0};
  if (!reading && input.size() >= kMaxReadAhead && !stopper.stop_requested() &&
      poll(&hang_up, 1, 0) > 0) {
    std::stop_source(stopper).request_stop();
    return;
  }
  const bool unwanted = writing && stopper.stop_requested();
  if (now < deadline && !(idle && thread.draining) && !unwanted) return;
  if (reader != nullptr) {
    std::exchange(reader, nullptr)->Finish();
  } else {
    Cut();
  }
}

Socket::Socket(SocketThread& thread, Descriptor connection, SSL_CTX* tls)
    : parts_(std::make_unique<Parts>(*thread.parts_)) {
  asio::ip::tcp::endpoint other_end;
  auto size = static_cast<socklen_t>(other_end.capacity());
  getpeername(connection.get(), other_end.data(), &size);
  parts_->peer = PeerOf(connection.get());
  setsockopt(connection.get(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMaxUnsentBytes,
             sizeof(kMaxUnsentBytes));

  // If this fails, so does the first read.
  error_code error;
  parts_->tcp.assign(other_end.protocol(), connection.get(), error);
  if (!error) connection.Release();
  if (tls == nullptr) return;
  SSL_CTX_up_ref(tls);
  asio::ssl::context context(tls);
  parts_->tls = std::make_unique<asio::ssl::stream<TcpSocket&>>(parts_->tcp, context);
}

Socket::~Socket() { parts_->thread.sockets.erase(parts_->place); }

const std::string& Socket::peer() const { return parts_->peer; }
bool Socket::draining() const { return parts_->thread.draining; }
std::string& Socket::input() { return parts_->input; }

Task<bool> Socket::Handshake(SteadyTime until) {
  Parts& parts = *parts_;
  if (!parts.tls) co_return true;
  bool ok = false;
  Rendezvous done;
  parts.deadline = until;
  parts.tls->async_handshake(asio::ssl::stream_base::server, Completion{&ok, &done});
  co_await done.Wait();
  parts.deadline = kNever;
  co_return ok;
}

Task<Socket::Arrival> Socket::ReadMore(SteadyTime until, bool idle) {
  Parts& parts = *parts_;
  if (parts.ended) co_return Arrival::kEnded;
  const size_t before = parts.input.size();
  Rendezvous done;
  parts.stopper = std::stop_source(std::nostopstate);
  parts.reader = &done;
  parts.deadline = until;
  parts.idle = idle;
  parts.StartReading();
  co_await done.Wait();
  parts.deadline = kNever;
  parts.idle = false;
  if (parts.input.size() > before) co_return Arrival::kMore;
  co_return parts.ended ? Arrival::kEnded : Arrival::kTooLate;
}

void Socket::StopIfPeerLeaves(std::stop_source stopper) {
  if (parts_->ended) stopper.request_stop();
  parts_->stopper = std::move(stopper);
  if (parts_->input.size() < kMaxReadAhead) parts_->StartReading();
}

Task<bool> Socket::Write(std::string_view bytes, std::string_view more, SteadyTime until) {
  Parts& parts = *parts_;
  bool ok = false;
  Rendezvous done;
  parts.deadline = until;
  parts.writing = true;
  const std::array buffers = {asio::buffer(bytes.data(), bytes.size()),
                              asio::buffer(more.data(), more.size())};
  if (parts.tls) {
    asio::async_write(*parts.tls, buffers, Completion{&ok, &done});
  } else {
    asio::async_write(parts.tcp, buffers, Completion{&ok, &done});
  }
  co_await done.Wait();
  parts.deadline = kNever;
  parts.writing = false;
  co_return ok;
}

Task<> Socket::Close(bool linger) {
  Parts& parts = *parts_;
  if (parts.tls && parts.tcp.is_open()) {
    // Sends close_notify, and does not wait for the peer's.
    SSL_set_shutdown(parts.tls->native_handle(), SSL_RECEIVED_SHUTDOWN);
    bool ok = false;
    Rendezvous done;
    parts.deadline = std::chrono::steady_clock::now() + kLinger;
    parts.tls->async_shutdown(Completion{&ok, &done});
    co_await done.Wait();
  }
  if (linger) {
    error_code ignored;
    parts.tcp.shutdown(TcpSocket::shutdown_send, ignored);
    const SteadyTime until = std::chrono::steady_clock::now() + kLinger;
    while (std::chrono::steady_clock::now() < until) {
      parts.input.clear();
      const Arrival arrival = co_await ReadMore(until, /*idle=*/false);
      if (arrival != Arrival::kMore) break;
    }
  }
  parts.Cut();
  // A read that is under way refers to this socket.
  while (parts.reading) co_await ReadMore(kNever, /*idle=*/false);
}

}  // namespace tictactoe::service
