#include "service/ops/acceptor.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>

namespace tictactoe::service {
namespace {

constexpr std::chrono::milliseconds kPauseWithoutFiles(20);

// 0 if the descriptor is closed.
ino_t InodeOf(int descriptor) {
  struct stat status {};
  fstat(descriptor, &status);
  return status.st_ino;
}

// Leaves some for the store, the probes and TLS.
int64_t FilesForConnections() {
  constexpr rlim_t kReserve = 128;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlim_t limit = std::min<rlim_t>(files.rlim_cur, INT32_MAX);
  return static_cast<int64_t>(limit - std::min(kReserve, limit * 3 / 4));
}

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
  options_.hand_over(listener, std::move(connection));
}

ConnectionLimit::ConnectionLimit(int64_t max_connections) : max_connections_(max_connections) {}

int64_t ConnectionLimit::limit() const { return std::min(max_connections_, FilesForConnections()); }

bool ConnectionLimit::Admit(int connection) {
  const MutexLock lock(mutex_);
  connections_.erase(connection);
  if (!HasRoom()) return false;
  connections_[connection] = InodeOf(connection);
  return true;
}

bool ConnectionLimit::HasRoom() {
  const int64_t limit = this->limit();
  if (std::ssize(connections_) < limit) return true;

  // gRPC does not say when it closes one. Looking takes time, so it gets at most a tenth of it.
  const SteadyTime start = std::chrono::steady_clock::now();
  if (start < next_recount_) return false;
  std::erase_if(connections_, [](const auto& one) { return InodeOf(one.first) != one.second; });
  next_recount_ = start + 10 * (std::chrono::steady_clock::now() - start);
  return std::ssize(connections_) < limit;
}

}  // namespace tictactoe::service
