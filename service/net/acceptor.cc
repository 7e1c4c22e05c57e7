#include "service/net/acceptor.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

namespace tictactoe::service {
namespace {

constexpr std::chrono::milliseconds kPauseWithoutFiles(20);

// A peer that has vanished is cut off once it has left a message, such as a heartbeat,
// unacknowledged for this long.
constexpr int kUnacknowledgedMilliseconds = 30'000;

}  // namespace

Acceptor::~Acceptor() {
  thread_.request_stop();
  for (const Descriptor& listener : sockets_.descriptors) shutdown(listener.get(), SHUT_RDWR);
}

void Acceptor::Start() {
  thread_ = std::jthread([this](const std::stop_token& stop) { Serve(stop); });
}

void Acceptor::Serve(const std::stop_token& stop) {
  std::vector<pollfd> listeners;
  listeners.reserve(sockets_.descriptors.size());
  for (const Descriptor& listener : sockets_.descriptors) {
    listeners.push_back({.fd = listener.get(), .events = POLLIN});
  }
  while (!stop.stop_requested()) {
    poll(listeners.data(), listeners.size(), -1);
    for (const pollfd& listener : listeners) {
      if (listener.revents != 0) AcceptOne(listener.fd);
    }
  }
}

void Acceptor::AcceptOne(int listener) {
  Descriptor connection(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (!connection.ok()) {
    const bool exhausted =
        errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM;
    if (exhausted) std::this_thread::sleep_for(kPauseWithoutFiles);
    return;
  }
  if (!limit_.Admit(connection.get())) {
    options_.refuse(std::move(connection));
    return;
  }
  const int on = 1;
  setsockopt(connection.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  setsockopt(connection.get(), IPPROTO_TCP, TCP_USER_TIMEOUT, &kUnacknowledgedMilliseconds,
             sizeof(kUnacknowledgedMilliseconds));
  options_.hand_over(listener, std::move(connection));
}

}  // namespace tictactoe::service
