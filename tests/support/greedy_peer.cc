#include "tests/support/greedy_peer.h"

#include <arpa/inet.h>
#include <linux/filter.h>
#include <sys/socket.h>

#include "tests/support/json_rpc.h"
#include "tests/support/process.h"
#include "tests/support/socket_bytes.h"

namespace tictactoe::testing {
namespace {

enum FrameType : uint8_t { kData = 0, kHeaders = 1, kSettings = 4 };
enum FrameFlag : uint8_t { kNoFlag = 0, kEndsStream = 1, kEndsHeaders = 4 };

std::string BigEndian(size_t number, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(number >> (8 * bytes));
  return text;
}

std::string Http2Frame(FrameType type, FrameFlag flag, int stream, const std::string& payload) {
  return BigEndian(payload.size(), 3) + BigEndian(type, 1) + BigEndian(flag, 1) +
         BigEndian(stream, 4) + payload;
}

// As an HPACK literal, for a name and a value of under 127 bytes.
std::string Http2Header(const std::string& name, const std::string& value) {
  return BigEndian(name.size(), 2) + name + BigEndian(value.size(), 1) + value;
}

sockaddr_in SocketAddress(const std::string& address) {
  const size_t colon = address.find(':');
  sockaddr_in parsed = Loopback(std::stoi(address.substr(colon + 1)));
  inet_pton(AF_INET, address.substr(0, colon).c_str(), &parsed.sin_addr);
  return parsed;
}

}  // namespace

GreedyPeer::GreedyPeer() { RaiseFileLimit(); }

void GreedyPeer::Connect(const std::string& address, const std::string& bytes) {
  const int connection =
      connections_.emplace_back(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)).get();
  const int small = 4096;  // So that replies wait in the server, and not in this kernel buffer.
  setsockopt(connection, SOL_SOCKET, SO_RCVBUF, &small, sizeof(small));
  const sockaddr_in from = SocketAddress("127.0.0.3:0");
  const sockaddr_in to = SocketAddress(address);
  if (bind(connection, reinterpret_cast<const sockaddr*>(&from), sizeof(from)) != 0 ||
      connect(connection, reinterpret_cast<const sockaddr*>(&to), sizeof(to)) != 0) {
    Abort("Cannot connect to " + address);
  }
  send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void GreedyPeer::AskOverHttp(const std::string& address, const std::string& target,
                             const std::string& body, int count) {
  const std::string request =
      (body.empty() ? "GET " : "POST ") + target +
      " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + std::to_string(body.size()) +
      "\r\n\r\n" + body;
  std::string bytes;
  while (count-- > 0) bytes += request;
  Connect(address, bytes);
}

void GreedyPeer::CallOverGrpc(const std::string& address, const google::protobuf::Message& request,
                              int count) {
  const std::string service(request.GetDescriptor()->file()->service(0)->full_name());
  const std::string headers = Http2Header(":method", "POST") + Http2Header(":scheme", "http") +
                              Http2Header(":path", "/" + service + "/" + RpcNameOf(request)) +
                              Http2Header(":authority", "localhost") +
                              Http2Header("content-type", "application/grpc") +
                              Http2Header("te", "trailers");
  const std::string message = BigEndian(request.ByteSizeLong(), 5) + request.SerializeAsString();
  std::string bytes = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + Http2Frame(kSettings, kNoFlag, 0, "");
  for (int stream = 1; stream < 2 * count; stream += 2) {
    bytes += Http2Frame(kHeaders, kEndsHeaders, stream, headers);
    bytes += Http2Frame(kData, kEndsStream, stream, message);
  }
  Connect(address, bytes);
}

void GreedyPeer::CallOverSocket(const std::string& address,
                                const google::protobuf::Message& request, int count) {
  std::string bytes = kSocketUpgrade;
  for (int id = 0; id < count; ++id) {
    bytes += SocketFrame(R"({"id": )" + std::to_string(id) + R"(, "call": ")" + RpcNameOf(request) +
                         R"(", "request": )" + JsonOf(request) + "}");
  }
  Connect(address, bytes);
}

void GreedyPeer::Vanish() const {
  sock_filter drop = BPF_STMT(BPF_RET | BPF_K, 0);
  const sock_fprog filter = {.len = 1, .filter = &drop};
  for (const service::Descriptor& connection : connections_) {
    if (setsockopt(connection.get(), SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof(filter)) != 0) {
      Abort("Cannot filter a socket");
    }
  }
}

}  // namespace tictactoe::testing
