#include "tests/support/socket_rpc.h"

#include <google/protobuf/util/json_util.h>
#include <grpcpp/support/status_code_enum.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/websocket.hpp>
#include <boost/beast/websocket/ssl.hpp>

#include "google/rpc/error_details.pb.h"

namespace tictactoe::testing {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;
using google::protobuf::Message;

asio::ssl::context TlsOf(const Credentials& credentials) {
  asio::ssl::context context(asio::ssl::context::tls_client);
  context.set_verify_mode(asio::ssl::verify_peer);
  if (!credentials.ca.empty()) context.add_certificate_authority(asio::buffer(credentials.ca));
  if (!credentials.cert.empty()) {
    context.use_certificate_chain(asio::buffer(credentials.cert));
    context.use_private_key(asio::buffer(credentials.key), asio::ssl::context::pem);
  }
  return context;
}

bool Streams(const Message& request) {
  return request.GetDescriptor()
      ->file()
      ->service(0)
      ->FindMethodByName(RpcNameOf(request))
      ->server_streaming();
}

// `Layer` is a reference to the connection, with or without TLS.
template <typename Layer>
class SocketRpc final : public JsonRpc {
 public:
  SocketRpc(const std::string& address, const Message& request, const Credentials& credentials,
            std::chrono::milliseconds deadline)
      : tls_(TlsOf(credentials)),
        socket_(std::get<Layer>(std::tie(connection_.next_layer(), connection_))),
        deadline_(std::chrono::steady_clock::now() + deadline),
        streams_(Streams(request)) {
    const std::string frame =
        R"({"id": 7, "call": ")" + RpcNameOf(request) + R"(", "request": )" + JsonOf(request) + "}";
    if (Open(address, credentials)) {
      Await([&](auto done) { socket_.async_write(asio::buffer(frame), done); });
    }
  }

  bool Read(Message& response) override {
    const std::optional<std::string> json = ReadResponse();
    if (json) Parse(*json, response);
    return json.has_value();
  }

  void Cancel() override { End(grpc::CANCELLED); }

  google::rpc::Status Finish() override {
    while (ReadResponse()) {
    }
    return status_;
  }

  std::string plain_reason() const override {
    google::rpc::ErrorInfo info;
    return !status_.details().empty() && status_.details(0).UnpackTo(&info) ? info.reason() : "";
  }

 private:
  bool Open(const std::string& address, const Credentials& credentials) {
    const size_t colon = address.rfind(':');
    const tcp::endpoint server(asio::ip::make_address(address.substr(0, colon)),
                               std::stoi(address.substr(colon + 1)));
    if (!Await([&](auto done) { connection_.next_layer().async_connect(server, done); }))
      return false;
    const auto shake = [this](auto done) {
      connection_.async_handshake(asio::ssl::stream_base::client, done);
    };
    if (!credentials.ca.empty() && !Await(shake)) return false;
    socket_.set_option(websocket::stream_base::decorator([&](websocket::request_type& upgrade) {
      if (!credentials.authorization.empty())
        upgrade.set("Authorization", credentials.authorization);
      for (const auto& [name, value] : credentials.headers) upgrade.set(name, value);
    }));
    return Await([&](auto done) { socket_.async_handshake(address, "/v1/socket", done); });
  }

  std::optional<std::string> ReadResponse() {
    std::string frame;
    auto buffer = asio::dynamic_buffer(frame);
    if (ended_ || !Await([&](auto done) { socket_.async_read(buffer, done); })) return std::nullopt;
    const auto member = [&](const std::string& name) -> std::optional<std::string> {
      const std::string start = R"({"id":7,")" + name + R"(":)";
      if (!frame.starts_with(start)) return std::nullopt;
      return frame.substr(start.size(), frame.size() - start.size() - 1);
    };
    std::optional<std::string> response = member("response");
    if (const std::optional<std::string> error = member("error")) {
      Parse(*error, status_);
    } else if (!response && member("end") != "true") {
      Abort("This is no frame of the call: " + frame);
    }
    if (!response || !streams_) End(status_.code());
    return response;
  }

  static void Parse(const std::string& json, Message& message) {
    if (!google::protobuf::util::JsonStringToMessage(json, &message).ok()) {
      Abort("Protobuf cannot read " + json);
    }
  }

  // Runs one operation. If that fails, so does the call.
  template <typename Start>
  bool Await(Start start) {
    std::optional<error_code> outcome;
    start([&outcome](const error_code& error, size_t /*bytes*/ = 0) { outcome = error; });
    context_.restart();
    context_.run_until(deadline_);
    if (!outcome) {
      End(grpc::DEADLINE_EXCEEDED);
      context_.restart();
      context_.run();
    } else if (*outcome) {
      const bool too_big = socket_.reason().code == websocket::close_code::too_big;
      End(too_big ? grpc::RESOURCE_EXHAUSTED : grpc::UNAVAILABLE);
    }
    return !ended_;
  }

  void End(int code) {
    if (std::exchange(ended_, true)) return;
    status_.set_code(code);
    connection_.next_layer().close();
  }

  asio::io_context context_;
  asio::ssl::context tls_;
  asio::ssl::stream<tcp::socket> connection_{context_, tls_};
  websocket::stream<Layer, /*deflateSupported=*/false> socket_;
  const std::chrono::steady_clock::time_point deadline_;
  const bool streams_;
  bool ended_ = false;
  google::rpc::Status status_;
};

}  // namespace

std::unique_ptr<JsonRpc> CallOverSocket(const std::string& address, const Message& request,
                                        const Credentials& credentials,
                                        std::chrono::milliseconds deadline) {
  if (credentials.ca.empty()) {
    return std::make_unique<SocketRpc<tcp::socket&>>(address, request, credentials, deadline);
  }
  return std::make_unique<SocketRpc<asio::ssl::stream<tcp::socket>&>>(address, request, credentials,
                                                                      deadline);
}

}  // namespace tictactoe::testing
