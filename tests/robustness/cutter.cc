#include "tests/robustness/cutter.h"

#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace tictactoe::testing {

Cutter::Cutter(int postgres_port)
    : postgres_port_(postgres_port), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address = Loopback(port_);
  if (bind(listener_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0)
    std::abort();
  listen(listener_, SOMAXCONN);
  acceptor_ = std::jthread([this] {
    std::vector<std::jthread> relays;
    for (int server = 0; (server = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;)
      relays.emplace_back([this, server](const std::stop_token& stop) { Relay(server, stop); });
  });
}

Cutter::~Cutter() {
  shutdown(listener_, SHUT_RDWR);
  acceptor_.join();
  close(listener_);
}

bool Cutter::CutAfterACommit() {
  armed_ = true;
  return Eventually([&] { return !armed_; });
}

void Cutter::Relay(int server, const std::stop_token& stop) {
  const int postgres = Connect(postgres_port_);
  const int on = 1;
  setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  std::array<pollfd, 2> ends = {{{server, POLLIN, 0}, {postgres, POLLIN, 0}}};
  std::array<char, 16384> buffer{};
  for (bool open = postgres >= 0; open && !stop.stop_requested();) {
    if (poll(ends.data(), ends.size(), 100) <= 0) continue;
    const int from = ends[0].revents != 0 ? 0 : 1;
    const ssize_t size = read(ends[from].fd, buffer.data(), buffer.size());
    const std::string_view bytes(buffer.data(), std::max<ssize_t>(size, 0));
    const auto holds = [&](const char* tag) { return bytes.find(tag) != std::string_view::npos; };
    // Only a commit of games sets this lock timeout, so a heartbeat is passed on.
    const bool cut = armed_ && from == 1 && holds("50ms") && holds("COMMIT") &&
                     (holds("UPDATE 1") || holds("INSERT 0 1")) && armed_.exchange(false);
    open = size > 0 && !cut && write(ends[1 - from].fd, bytes.data(), bytes.size()) == size;
  }
  close(server);
  close(postgres);
}

}  // namespace tictactoe::testing
