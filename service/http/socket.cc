#include "service/http/socket.h"

#include <netinet/tcp.h>
#include <poll.h>

#include "service/net/addresses.h"

namespace tictactoe::service {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

constexpr std::chrono::milliseconds kMoment(250);
constexpr std::chrono::seconds kLinger(1);
constexpr size_t kUsualRequestBytes = 2 << 10;
// Requests that are sent ahead of their turn wait in the kernel beyond this.
constexpr size_t kMaxInputBytes = 32 << 10;
// What the kernel may hold, unsent, for a reader who has stalled.
constexpr int kMaxUnsentBytes = 64 << 10;

}  // namespace

Socket::Socket(SocketThread& thread, Descriptor connection, SSL_CTX* tls)
    : thread_(thread),
      peer_(PeerOf(connection.get())),
      tcp_(thread.context_),
      input_(kMaxInputBytes),
      timer_(thread.context_),
      hang_up_timer_(thread.context_),
      on_cut_(thread.cutting_.get_token(), [this] { Cut(); }) {
  setsockopt(connection.get(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMaxUnsentBytes,
             sizeof(kMaxUnsentBytes));
  // If this fails, so does the first read. Nothing here depends on the family.
  error_code error;
  tcp_.socket().assign(asio::ip::tcp::v6(), connection.get(), error);
  if (!error) connection.Release();
  if (tls == nullptr) return;
  SSL_CTX_up_ref(tls);
  asio::ssl::context context(tls);
  tls_.emplace(tcp_, context);
}

Task<bool> Socket::BeginsWithTls(absl::Duration patience) {
  constexpr char kHandshakeRecord = 22;
  char first = 0;
  const auto peek = [&](auto& /*stream*/, auto handler) {
    tcp_.socket().async_receive(asio::buffer(&first, 1), asio::socket_base::message_peek, handler);
  };
  LimitReads(patience);
  if ((co_await Await(peek, thread_.draining_.get_token())).error) Cut();
  co_return first == kHandshakeRecord;
}

Task<bool> Socket::Handshake(absl::Duration patience, bool tls_is_optional) {
  if (tls_ && tls_is_optional) {
    if (const bool is_tls = co_await BeginsWithTls(patience); !is_tls) tls_.reset();
  }
  if (!tls_) co_return true;
  const auto shake = [this](auto& /*stream*/, auto handler) {
    tls_->async_handshake(asio::ssl::stream_base::server, handler);
  };
  co_return co_await Write(patience, shake);
}

Task<bool> Socket::AwaitInput(absl::Duration idle) {
  call_ = std::stop_source(std::nostopstate);
  if (input_.size() > 0) co_return true;
  LimitReads(idle);
  const auto read = [this](auto& stream, auto handler) {
    stream.async_read_some(input_.prepare(kUsualRequestBytes), handler);
  };
  const Outcome outcome = co_await Await(read, thread_.draining_.get_token());
  input_.commit(outcome.bytes);
  co_return !outcome.error;
}

void Socket::LimitReads(absl::Duration patience) {
  // A cancellation can fall between two reads, and then this ends the second.
  tcp_.expires_after(absl::ToChronoNanoseconds(patience) + kLinger);
  timer_.expires_after(absl::ToChronoNanoseconds(patience));
  timer_.async_wait([self = shared_from_this()](const error_code& error) {
    if (!error && !self->writing_) self->tcp_.cancel();
  });
}

void Socket::LiftLimits() {
  timer_.cancel();
  tcp_.expires_never();
}

// A call that has been stopped may still say why, but must not hold its reply for a slow reader.
void Socket::HurryWrite() {
  post(thread_.context_, [self = shared_from_this()] {
    if (!self->writing_) return;
    self->timer_.expires_after(kMoment);
    self->timer_.async_wait([self](const error_code& error) {
      if (!error && self->writing_) self->tcp_.close();
    });
  });
}

void Socket::StopIfPeerLeaves(std::stop_source call) {
  timer_.cancel();
  call_ = std::move(call);
  if (!std::exchange(awaits_hang_up_, true)) AwaitHangUp();
}

void Socket::AwaitHangUp() {
  tcp_.socket().async_wait(asio::socket_base::wait_read,
                           [self = shared_from_this()](error_code) { self->LookForHangUp(); });
}

void Socket::LookForHangUp() {
  awaits_hang_up_ = false;
  if (!call_.stop_possible()) return;
  pollfd hang_up = {tcp_.socket().native_handle(), POLLRDHUP, 0};
  if (!tcp_.socket().is_open() || poll(&hang_up, 1, 0) > 0) {
    std::stop_source(call_).request_stop();  // A copy, since the call may end at once.
    return;
  }
  // The peer has sent more ahead of its turn, so the socket stays readable.
  awaits_hang_up_ = true;
  hang_up_timer_.expires_after(kMoment);
  hang_up_timer_.async_wait([self = shared_from_this()](error_code) { self->AwaitHangUp(); });
}

Task<> Socket::Close(bool linger) {
  call_ = std::stop_source(std::nostopstate);
  timer_.cancel();
  tcp_.expires_after(kLinger);
  if (tls_ && tcp_.socket().is_open()) {
    // Sends close_notify, and does not wait for the peer's.
    SSL_set_shutdown(tls_->native_handle(), SSL_RECEIVED_SHUTDOWN);
    const auto say = [this](auto& /*stream*/, auto handler) { tls_->async_shutdown(handler); };
    co_await Await(say);
  }
  const auto discard = [this](auto& /*stream*/, auto handler) {
    tcp_.async_read_some(input_.prepare(kUsualRequestBytes), handler);
  };
  input_.clear();
  if (linger) shutdown(tcp_.socket().native_handle(), SHUT_WR);
  while (linger) linger = !(co_await Await(discard)).error;
  tcp_.close();
  hang_up_timer_.cancel();
}

}  // namespace tictactoe::service
