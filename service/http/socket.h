// Beast's stream, plain or TLS, for a coroutine to wait on.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <optional>
#include <thread>

#include "absl/time/time.h"
#include "service/base/descriptor.h"
#include "service/base/task.h"

namespace tictactoe::service {

// One thread, which serves any number of sockets. Any thread may call it.
class SocketThread {
 public:
  // Every socket must have been closed.
  ~SocketThread() { context_.stop(); }

  // Awaiting this goes on on this thread.
  struct Entry : std::suspend_always {
    bool await_ready() const { return context->get_executor().running_in_this_thread(); }
    void await_suspend(std::coroutine_handle<> waiter) const { post(*context, waiter); }
    boost::asio::io_context* context;
  };
  Entry Enter() { return {{}, &context_}; }

  // Ends the waits of sockets that are between requests, now and from now on.
  void Drain() {
    post(context_, [this] { draining_.request_stop(); });
  }
  void CutAll() {
    post(context_, [this] { cutting_.request_stop(); });
  }

 private:
  friend class Socket;

  boost::asio::io_context context_{1};
  std::stop_source draining_;
  std::stop_source cutting_;
  std::jthread thread_{[this] {
    const auto keep_running = make_work_guard(context_);
    context_.run();
  }};
};

// To be made and used on its thread, by one coroutine.
class Socket : public std::enable_shared_from_this<Socket> {
 public:
  using Executor = boost::asio::io_context::executor_type;

  struct Outcome {
    boost::system::error_code error;
    size_t bytes = 0;
  };

  // `tls` is null for plain text.
  Socket(SocketThread& thread, Descriptor connection, SSL_CTX* tls);

  SocketThread& thread() const { return thread_; }
  // The IP address at the other end.
  const std::string& peer() const { return peer_; }
  Executor executor() const { return thread_.context_.get_executor(); }
  // Stopped, on this thread, when the server begins to drain.
  std::stop_token drain() const { return thread_.draining_.get_token(); }
  bool draining() const { return thread_.draining_.stop_requested(); }
  // What has come, and has not yet been parsed.
  boost::beast::flat_buffer& input() { return input_; }

  // With `tls_is_optional`, a peer that does not begin with TLS is served without it.
  Task<bool> Handshake(absl::Duration patience, bool tls_is_optional);
  // Waits for the first byte of a request. False if the peer leaves, or none comes in time or
  // before the drain.
  Task<bool> AwaitInput(absl::Duration idle);
  // Cancels whatever is being read after that long. Beast's own timeout would close the connection,
  // and leave no way to say why.
  void LimitReads(absl::Duration patience);
  // For a protocol that keeps its own time from here on.
  void LiftLimits();
  // Until the next AwaitInput, stops `call` if the peer leaves.
  void StopIfPeerLeaves(std::stop_source call);
  // With `linger`, gives the peer a moment to read what was written. Closing with its bytes unread
  // would reset the connection, and could lose it the last response.
  Task<> Close(bool linger);
  // Fails whatever is being read or written.
  void Cut() { tcp_.close(); }

  // Gives `use` the stream, of whichever type.
  template <typename Use>
  void Visit(Use use) {
    tls_ ? use(*tls_) : use(tcp_);
  }

  // `start` is given the stream and a handler, and begins one of Asio's or Beast's operations.
  template <typename Start>
  Task<Outcome> Await(Start start, std::stop_token cancel = {}) {
    Outcome outcome;
    Rendezvous done;
    const auto handler = [&](const boost::system::error_code& error, size_t bytes = 0) {
      outcome = {error, bytes};
      done.Finish();
    };
    Visit([&](auto& stream) { start(stream, handler); });
    const std::stop_callback on_cancel(cancel, std::bind_front(&TcpStream::cancel, &tcp_));
    co_await done.Wait();
    co_return outcome;
  }

  // As Await. False if the peer has gone, or has not taken it in time.
  template <typename Start>
  Task<bool> Write(absl::Duration patience, Start start) {
    timer_.cancel();
    tcp_.expires_after(absl::ToChronoNanoseconds(patience));
    writing_ = true;
    const std::stop_callback on_stop(call_.get_token(), std::bind_front(&Socket::HurryWrite, this));
    const Outcome outcome = co_await Await(start);
    writing_ = false;
    co_return !outcome.error;
  }

 private:
  using TcpStream = boost::beast::basic_stream<boost::asio::ip::tcp, Executor>;

  // Waits for the first byte, and leaves it unread. Cuts the connection if none comes in time.
  Task<bool> BeginsWithTls(absl::Duration patience);
  void AwaitHangUp();
  void LookForHangUp();
  // Any thread may call it.
  void HurryWrite();

  SocketThread& thread_;
  const std::string peer_;
  TcpStream tcp_;
  std::optional<boost::asio::ssl::stream<TcpStream&>> tls_;
  boost::beast::flat_buffer input_;
  boost::asio::steady_timer timer_;  // For LimitReads and HurryWrite.
  boost::asio::steady_timer hang_up_timer_;
  std::stop_source call_{std::nostopstate};
  bool writing_ = false;
  bool awaits_hang_up_ = false;
  const std::stop_callback<std::function<void()>> on_cut_;
};

}  // namespace tictactoe::service
