#include "service/ops/probes.h"

#include <civetweb.h>

#include <array>
#include <string_view>

namespace tictactoe::service {
namespace {

int Reply(mg_connection* connection, int code, const std::string& body) {
  mg_printf(connection,
            "HTTP/1.1 %d %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
            "Content-Length: %zu\r\nConnection: close\r\n\r\n",
            code, mg_get_response_code_text(connection, code), body.size());
  if (std::string_view(mg_get_request_info(connection)->request_method) != "HEAD") {
    mg_write(connection, body.data(), body.size());
  }
  return code;
}

int Answer(mg_connection* connection) {
  const mg_request_info* request = mg_get_request_info(connection);
  const auto& sources = *static_cast<const Probes::Sources*>(request->user_data);
  const std::string_view path = request->local_uri;
  if (path == "/metrics") return Reply(connection, 200, sources.metrics());
  if (path == "/livez") return Reply(connection, 200, "ok\n");
  if (path != "/readyz") return Reply(connection, 404, "Try /metrics, /livez or /readyz.\n");
  return sources.ready() ? Reply(connection, 200, "ok\n") : Reply(connection, 503, "not ready\n");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Probes>> Probes::Start(const std::string& address, Sources sources) {
  [[maybe_unused]] static const unsigned once = mg_init_library(0);
  std::unique_ptr<Probes> probes(new Probes(std::move(sources)));
  mg_callbacks callbacks{};
  callbacks.begin_request = Answer;
  std::array<const char*, 7> options = {"listening_ports",    address.c_str(), "num_threads", "4",
                                        "request_timeout_ms", "2000",          nullptr};
  probes->context_ = mg_start(&callbacks, &probes->sources_, options.data());
  if (probes->context_ == nullptr) {
    return absl::UnavailableError("cannot listen for metrics on " + address +
                                  ": it is in use, or not an address here");
  }
  return probes;
}

Probes::~Probes() {
  if (context_ != nullptr) mg_stop(context_);
}

int Probes::port() const {
  mg_server_port port{};
  mg_get_server_ports(context_, 1, &port);
  return port.port;
}

}  // namespace tictactoe::service
