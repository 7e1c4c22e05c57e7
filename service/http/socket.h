// Connections, plain or TLS, that coroutines can wait on. Only socket.cc knows Asio.
#pragma once

#include <openssl/ssl.h>

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "service/base/clock.h"
#include "service/base/descriptor.h"
#include "service/base/task.h"

namespace tictactoe::service {

// One thread, which serves any number of sockets.
class SocketThread {
 public:
  SocketThread();
  // Every socket must be gone.
  ~SocketThread();

  // Any thread may call these.
  void Start();
  // Awaiting this goes on on this thread. It is no Task, which could end before its caller had
  // suspended, and leave the caller where it was.
  struct Entry : std::suspend_always {
    bool await_ready() const;
    void await_suspend(std::coroutine_handle<> waiter) const;
    SocketThread* thread;
  };
  Entry Enter() { return {{}, this}; }
  // Ends the waits of sockets that are between requests, now and from now on.
  void Drain();
  // Cuts every connection.
  void CutAll();

 private:
  friend class Socket;
  struct Parts;

  const std::unique_ptr<Parts> parts_;
};

// To be made, used and destroyed on its thread, by one coroutine. A wait that outlasts its `until`
// ends within a quarter of a second more.
class Socket {
 public:
  enum class Arrival : uint8_t { kMore, kEnded, kTooLate };

  // `tls` is null for plain text.
  Socket(SocketThread& thread, Descriptor connection, SSL_CTX* tls);
  // Close must have ended.
  ~Socket();

  // The IP address at the other end.
  const std::string& peer() const;
  bool draining() const;
  // What has come, and has not yet been taken out by the caller.
  std::string& input();

  Task<bool> Handshake(SteadyTime until);
  // Waits for `input` to grow. An `idle` wait is also ended by Drain.
  Task<Arrival> ReadMore(SteadyTime until, bool idle);
  // Until the next ReadMore, reads ahead, and stops `stopper` if the peer leaves.
  void StopIfPeerLeaves(std::stop_source stopper);
  // False if the peer has gone, or has not taken it in time.
  Task<bool> Write(std::string_view bytes, std::string_view more, SteadyTime until);
  // With `linger`, gives the peer a moment to read what was written. Closing with its bytes unread
  // would reset the connection, and could lose it the last response.
  Task<> Close(bool linger);

 private:
  friend class SocketThread;
  struct Parts;

  const std::unique_ptr<Parts> parts_;
};

}  // namespace tictactoe::service
