#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "service/app/feature.h"
#include "service/http/connection.h"
#include "service/http/server.h"
#include "service/net/sockets.h"
#include "tests/service/replica.h"
#include "tests/support/socket_bytes.h"

namespace service = tictactoe::service;

namespace {

// A whole server, in this process and on loopback.
class FuzzedServer {
 public:
  FuzzedServer() {
    for (const service::Feature& feature : service::Features()) feature.attach(replica_.core);
    replica_.loops.Start();
    Launch(replica_.core.Start()).get();
    service::Sockets sockets = service::Listen("127.0.0.1:0").value();
    port_ = sockets.port;
    service::HttpContext context = {.api = replica_.core.api,
                                    .site = {replica_.core.api, *service::Origins::Parse({})},
                                    .clock = clock_,
                                    .metrics = metrics_,
                                    .max_idle = absl::Minutes(1),
                                    .is_leaving = is_leaving_};
    server_.emplace(
        std::move(sockets), limit_,
        service::HttpServer::Options{std::bind_front(service::ServeSite, std::move(context))});
  }

  // Opens a socket, sends `bytes`, and reads until the server closes it.
  void Exchange(const std::string& bytes) const {
    const service::Descriptor connection(socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in address = {AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}, {}};
    if (connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) !=
        0)
      std::abort();
    const std::string upgrade = tictactoe::testing::kSocketUpgrade;
    send(connection.get(), upgrade.data(), upgrade.size(), MSG_NOSIGNAL);
    std::array<char, 4096> reply{};
    // libFuzzer's timer interrupts a wait now and then.
    TEMP_FAILURE_RETRY(recv(connection.get(), reply.data(), reply.size() - 1, 0));
    if (!std::string_view(reply.data()).starts_with("HTTP/1.1 101")) std::abort();
    send(connection.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    shutdown(connection.get(), SHUT_WR);
    while (TEMP_FAILURE_RETRY(recv(connection.get(), reply.data(), reply.size(), 0)) > 0) {
    }
    // A reset leaves no port waiting, of which millions of runs would have too few.
    const linger at_once = {1, 0};
    setsockopt(connection.get(), SOL_SOCKET, SO_LINGER, &at_once, sizeof(at_once));
  }

 private:
  service::Clock clock_;
  service::Metrics metrics_;
  service::Replica replica_{clock_,
                            service::OpenStore("memory", /*writers=*/1, service::AllSchemas()),
                            metrics_,
                            {.store = {.max_games = 1000}}};
  service::ConnectionLimit limit_{100};
  std::optional<service::HttpServer> server_;
  const std::atomic<bool> is_leaving_ = false;
  uint16_t port_ = 0;
};

}  // namespace

// Each line is sent as a text frame or, after a "!", as it is, for WebSocket's own framing. The
// server must then close the socket, having neither crashed nor hung.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto* const server = new FuzzedServer;
  std::istringstream input(std::string(data, data + size));
  std::string bytes;
  for (std::string line; std::getline(input, line);) {
    bytes += line.starts_with('!') ? line.substr(1) : tictactoe::testing::SocketFrame(line);
  }
  server->Exchange(bytes);
  return 0;
}
